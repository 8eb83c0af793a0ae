#include "common.h"

void revise_tariff(int edition);
void drop_tariff(void);
long duty(int x);
SPAR_STAGE long discounted(int x);
long total_price(int count);
