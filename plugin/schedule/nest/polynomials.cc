#include "gcc-compat.h"

#include "schedule/nest/polynomials.h"

unsigned monomial::degree_in(const_tree atom) const {
    unsigned degree = 0;
    for (tree factor : factors)
        degree += factor == atom;
    return degree;
}

polynomial::polynomial(int64_t constant) {
    add({.coefficient = constant, .factors = {}});
}

polynomial polynomial::of_atom(tree atom) {
    polynomial result;
    result.add({.coefficient = 1, .factors = {atom}});
    return result;
}

void polynomial::add(const monomial &added) {
    if (!added.coefficient)
        return;
    for (unsigned i = 0; i < count; i++) {
        if (memcmp(monomials[i].factors, added.factors, sizeof added.factors))
            continue;
        monomials[i].coefficient = uint64_t(monomials[i].coefficient) + uint64_t(added.coefficient);
        if (!monomials[i].coefficient)
            memmove(&monomials[i], &monomials[i + 1], (--count - i) * sizeof added);
        return;
    }
    if (count == MOST_MONOMIALS)
        is_too_large = true;
    else
        monomials[count++] = added;
}

int64_t polynomial::constant_part() const {
    for (const monomial &term : *this)
        if (!term.factors[0])
            return term.coefficient;
    return 0;
}

polynomial polynomial::slope(tree atom) const {
    polynomial result;
    result.is_too_large = is_too_large;
    for (monomial term : *this) {
        if (!term.degree_in(atom))
            continue;
        unsigned i = 0;
        while (term.factors[i] != atom)
            i++;
        for (; i + 1 < MOST_FACTORS; i++)
            term.factors[i] = term.factors[i + 1];
        term.factors[i] = NULL_TREE;
        result.add(term);
    }
    return result;
}

polynomial polynomial::without(tree atom) const {
    polynomial result;
    result.is_too_large = is_too_large;
    for (const monomial &term : *this)
        if (!term.degree_in(atom))
            result.add(term);
    return result;
}

polynomial operator+(polynomial first, const polynomial &second) {
    first.is_too_large |= second.is_too_large;
    for (const monomial &term : second)
        first.add(term);
    return first;
}

polynomial operator-(const polynomial &first, const polynomial &second) {
    polynomial result = first;
    result.is_too_large |= second.is_too_large;
    for (monomial term : second) {
        term.coefficient = -uint64_t(term.coefficient);
        result.add(term);
    }
    return result;
}

static uint64_t rank_of(tree atom) {
    return TREE_CODE(atom) == SSA_NAME ? SSA_NAME_VERSION(atom)
                                       : (uint64_t(1) << 32) + (DECL_P(atom) ? DECL_UID(atom) : 0);
}

/* False if there is no room.  */
static bool multiply_by(monomial *product, tree factor) {
    if (product->factors[MOST_FACTORS - 1])
        return false;
    unsigned i = MOST_FACTORS - 1;
    for (; i > 0 && (!product->factors[i - 1] || rank_of(product->factors[i - 1]) > rank_of(factor)); i--)
        product->factors[i] = product->factors[i - 1];
    product->factors[i] = factor;
    return true;
}

polynomial operator*(const polynomial &first, const polynomial &second) {
    polynomial result;
    result.is_too_large = first.is_too_large || second.is_too_large;
    for (const monomial &left : first)
        for (const monomial &right : second) {
            monomial product = left;
            product.coefficient = uint64_t(left.coefficient) * uint64_t(right.coefficient);
            for (tree factor : right.factors)
                result.is_too_large |= factor && !multiply_by(&product, factor);
            result.add(product);
        }
    return result;
}
