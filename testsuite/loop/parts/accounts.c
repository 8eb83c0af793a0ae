void deposit(double *account, double amount) { *account += amount; }
double interest(double *rate, int days) { return *rate * days; }
