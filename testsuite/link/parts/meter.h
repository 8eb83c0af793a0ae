class meter {
    static double calls;

  public:
    static int measure(int i);
    static double total();
};
