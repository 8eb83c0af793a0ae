/* Sums of products of *atoms*, such as `a + 8 * n * i + 8 * j`.  An atom is an SSA name, which may be a loop's counter;
   or a variable or a string, which stands for its address.  Arithmetic wraps at 64 bits.  */
#ifndef SPAR_SCHEDULE_NEST_POLYNOMIALS_H
#define SPAR_SCHEDULE_NEST_POLYNOMIALS_H

const unsigned MOST_FACTORS = 4, MOST_MONOMIALS = 14;

struct monomial {
    int64_t coefficient;
    tree factors[MOST_FACTORS]; /* sorted, and then null */

    unsigned degree_in(const_tree atom) const;
};

struct polynomial {
    bool is_too_large = false; /* it has lost some monomials */
    unsigned count = 0;
    monomial monomials[MOST_MONOMIALS];

    polynomial(int64_t constant = 0);
    static polynomial of_atom(tree atom);

    const monomial *begin() const {
        return monomials;
    }
    const monomial *end() const {
        return monomials + count;
    }
    void add(const monomial &added);

    int64_t constant_part() const;
    bool is_constant() const {
        return !is_too_large && (count == 0 || (count == 1 && !monomials[0].factors[0]));
    }
    bool equals(int64_t constant) const {
        return is_constant() && constant_part() == constant;
    }

    /* The polynomial is `without(atom) + atom * slope(atom)`.  */
    polynomial slope(tree atom) const;
    polynomial without(tree atom) const;

    template <typename test> bool has_atom(test is_wanted) const {
        for (const monomial &term : *this)
            for (tree factor : term.factors)
                if (factor && is_wanted(factor))
                    return true;
        return false;
    }
    bool holds(const_tree atom) const {
        return has_atom([&](tree factor) { return factor == atom; });
    }
};

polynomial operator+(polynomial first, const polynomial &second);
polynomial operator-(const polynomial &first, const polynomial &second);
polynomial operator*(const polynomial &first, const polynomial &second);

inline bool operator==(const polynomial &first, const polynomial &second) {
    return (first - second).equals(0);
}

#endif
