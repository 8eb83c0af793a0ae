"""Random nests under one mark.  An iteration writes only its own row or column, so they are independent, but the inner loops
may depend on themselves in any way.  Nothing is undefined.  In the templates, @ is the seed."""
import random

REALS = ["float", "double"]
INTEGERS = ["int32_t", "uint32_t", "int64_t", "uint64_t", "uint8_t", "int8_t", "int16_t", "uint16_t", "truth"]
SIZES = ["n", "m", "p"]


class Array:
    """With `members`, the elements are interleaved like those of a struct."""

    def __init__(self, name, kind, sizes, layout, members=1):
        self.name, self.kind, self.sizes, self.layout, self.members = name, kind, sizes, layout, members
        self.is_written = False
        self.same_as = None

    def count(self):
        return " * ".join(self.sizes + [str(self.members)])

    def parameter(self):
        return {"flat": f"{self.kind} *{self.name}", "rows": f"{self.kind} **{self.name}",
                "variable": f"{self.kind} {self.name}[][{self.sizes[-1]}]"}[self.layout]

    def argument(self):
        data = (self.same_as or self).name
        return f"rows_of_{self.kind}({data}, {', '.join(self.sizes)})" if self.layout == "rows" else f"(void *){data}"

    def element(self, subscripts, member):
        if self.layout != "flat":
            return self.name + "".join(f"[{each}]" for each in subscripts)
        place = subscripts[0] if len(subscripts) == 1 else f"({subscripts[0]}) * {self.sizes[1]} + {subscripts[1]}"
        return f"{self.name}[{place}]" if self.members == 1 else f"{self.name}[({place}) * {self.members} + {member % self.members}]"


class Nest:
    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.arrays, self.helpers, self.names = [], [], 0
        self.indices, self.scalars, self.own_arrays = {"i": "n"}, {}, {}
        self.index_type = self.one_of("int", "int", "int", "long", "size_t", "unsigned")
        self.kinds = self.one_of(["float"], ["double"], ["float", "int32_t"], ["double", "int32_t"], ["uint32_t", "uint8_t"],
                                 REALS + INTEGERS, self.random.sample(REALS + INTEGERS, 3))
        self.is_square = self.chance(40)
        self.clauses, self.results = "", []
        head = self.header("i", "n", is_marked=True)
        body = self.dense_body() if self.chance(35) else self.block(0, self.one_of(1, 2, 3, 4)) + [self.store()]
        self.lines = [f"#pragma spar gpu{self.clauses}", head, *body, "}"]

    def chance(self, percent):
        return self.random.randrange(100) < percent

    def one_of(self, *choices):
        return self.random.choice(choices)

    def new_name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def array_for(self, kind, sizes, is_written):
        fitting = [each for each in self.arrays if (each.sizes, each.is_written) == (sizes, is_written) and each.kind == kind]
        if fitting and self.chance(60):
            return self.random.choice(fitting)
        layout = self.one_of("flat", "flat", "flat", "variable", "rows") if len(sizes) == 2 else "flat"
        made = Array(self.new_name("a"), kind, sizes, layout, self.one_of(1, 1, 1, 1, 1, 2, 3) if layout == "flat" else 1)
        made.is_written = is_written
        made.own_axis = self.random.choice([axis for axis, size in enumerate(sizes) if size == "n"] or [0])
        if fitting and is_written and self.chance(50):
            made.same_as = fitting[0].same_as or fitting[0]
            made.layout, made.members, made.own_axis = made.same_as.layout, made.same_as.members, made.same_as.own_axis
        self.arrays.append(made)
        return made

    def subscript(self, index, is_plain):
        """Returns it with a condition that keeps it inside, or None."""
        size = self.indices[index]
        kind = 0 if is_plain else self.random.randrange(14)
        if kind == 1:
            return f"{index} - 1", f"{index} > 0"
        if kind == 2:
            return f"{index} + 2", f"{index} + 2 < {size}"
        if kind == 3:
            return f"{size} - 1 - {index}", None
        if kind == 4:
            return f"(unsigned){self.expression('uint32_t', 1)} % {size}", None
        return index, None

    def place(self, kind, is_written, is_plain=False, indices=None):
        others = [each for each in self.indices if each != "i"]
        if indices:
            pass
        elif is_written:
            indices = ["i"] + self.random.sample(others, min(len(others), self.one_of(0, 1, 1, 1, 1)))
            indices = indices if self.chance(75) else indices[::-1]
        else:
            indices = self.random.sample(list(self.indices), min(len(self.indices), self.one_of(1, 2, 2)))
        array = self.array_for(kind, [self.indices[each] for each in indices], is_written)
        if is_written and indices[array.own_axis] != "i":
            indices = indices[::-1]
        parts = [self.subscript(each, is_plain or (is_written and each == "i")) for each in indices]
        condition = " && ".join(test for _, test in parts if test)
        return array.element([text for text, _ in parts], self.random.randrange(6)), condition

    def leaf(self, kind):
        choice = self.random.randrange(10)
        if choice < 3 and self.scalars:
            return self.converted(kind, *self.random.choice(list(self.scalars.items())))
        if choice == 3:
            return f"({kind}){self.one_of(*self.indices, 'm', str(self.random.randrange(9)))}"
        if choice == 4 and self.own_arrays:
            name, own_kind = self.random.choice(list(self.own_arrays.items()))
            return self.converted(kind, f"{name}[{self.one_of(*self.indices, '1')} & 3]", own_kind)
        source = kind if self.chance(70) else self.one_of(*self.kinds)
        text, condition = self.place(source, self.chance(15))
        return self.converted(kind, f"({condition} ? {text} : 1)" if condition else text, source)

    def converted(self, kind, text, source):
        if source in REALS and kind not in REALS:
            return f"({kind})to_integer({text})"
        return f"({kind}){text}"

    def condition(self, depth):
        choice = self.random.randrange(8)
        if choice == 0 and depth:
            return f"({self.condition(depth - 1)} {self.one_of('&&', '||', '&', '!=')} {self.condition(depth - 1)})"
        if choice < 3:
            return f"({self.one_of(*self.indices)} {self.one_of('% 3 ==', '!=', '>', '<')} {self.one_of(*self.indices, '1', '2', 'm / 2')})"
        kind = self.one_of(*self.kinds)
        return f"({self.expression(kind, depth)} {self.one_of('<', '>=', '==', '!=', '>')} {self.expression(kind, 0)})"

    def expression(self, kind, depth):
        if depth == 0 or self.chance(15):
            return self.leaf(kind)
        if self.chance(8):
            return f"({kind})({self.condition(depth - 1)} ? {self.expression(kind, depth - 1)} : {self.expression(kind, depth - 1)})"
        first, second = self.expression(kind, depth - 1), self.expression(kind, depth - 1)
        if self.chance(5):
            return self.helper_call(kind, first, second)
        if kind in REALS:
            suffix = "f" if kind == "float" else ""
            return self.one_of(*[f"({first} {sign} {second})" for sign in "++--**/"], f"-({first})", f"sqrt{suffix}(fabs{suffix}({first}))",
                               f"floor{suffix}({first})", f"(fmax{suffix}({first}, {second}) + 1)", f"sin{suffix}({first})")
        wide = "uint64_t" if "64" in kind else "uint32_t"
        return f"({kind})" + self.one_of(
            *[f"(({wide}){first} {sign} {second})" for sign in "++-**^|&"], f"({first} >> ({second} & 7))", f"(({wide}){first} << 3)",
            f"({first} / (({second} & 15) + 1))", f"({first} % 7)", f"quotient({first}, {second})", f"~{first}", f"rotated({first}, 5)",
            f"abs((int16_t){first})")

    def helper_call(self, kind, first, second):
        name = self.new_name("f@_")
        self.helpers.append(f"static {kind} {name}({kind} x, {kind} y) {{ " + self.one_of(
            "if (x < y) return y; return x / 2; }",
            "struct { int turns; __typeof__(x) value; } s = {0, x}, t; while (s.turns < 5 && s.value > y) { t = s; t.value /= 2; t.turns++; s = t; } return s.value; }",
            "switch (to_integer(x) & 7) { case 0: return y; case 1: case 2: x /= 3; case 5: break; default: x = 4; } return x; }"))
        return f"{name}({first}, {second})"

    def header(self, index, size, is_marked=False):
        kind = self.index_type
        outer = [each for each, its in self.indices.items() if its == size and each != index]
        forms = [f"{index} = 0; {index} < {size}; {index}++"] * 6 + [f"{index} = 1; {index} < {size}; {index} += {self.one_of(1, 2, 3)}"]
        if kind in ("int", "long"):
            forms.append(f"{index} = {size} - 1; {index} >= 0; {index}--")
        elif not is_marked:
            forms.append(f"{index} = {size}; {index}-- > 0;")
        if outer:
            other = self.one_of(*outer)
            forms += [f"{index} = 0; {index} {self.one_of('<', '<=')} {other}; {index}++",
                      f"{index} = {other} + {self.one_of(0, 1)}; {index} < {size}; {index}++"] * 2
        return f"for ({kind} {self.one_of(*forms)}) {{"

    def loop(self, write_body, size=None, is_ragged=False):
        index, size = self.new_name("j"), size or ("n" if self.is_square else self.one_of(*SIZES))
        head = self.header(index, size)
        if is_ragged:
            limit = self.new_name("limit")
            head = f"int {limit} = (unsigned){self.expression('uint32_t', 1)} % ({size} + 1); for (int {index} = 0; {index} < {limit}; {index}++) {{"
        self.indices[index] = size
        body = write_body(index)
        del self.indices[index]
        return [head, *body, "}"]

    def store(self):
        kind = self.one_of(*self.kinds)
        text, condition = self.place(kind, True, self.chance(70))
        value = self.expression(kind, 2)
        statement = f"{text} {'+=' if kind in REALS + ['uint32_t', 'uint8_t'] and self.chance(40) else '='} {value};"
        return f"if ({condition}) {statement}" if condition else statement

    def reduction(self):
        name = self.new_name("total")
        self.results.append(name)
        value = self.expression("uint32_t", 1)
        clause, statement = self.one_of(("+", f"{name} += {value};"), ("max", f"{{ uint32_t v = {value}; if (v > {name}) {name} = v; }}"),
                                        (None, f"if ({self.condition(0)}) {name} = {value};"))
        self.clauses += f" reduce({clause}: {name})" if clause else ""
        return statement

    def statement(self, depth):
        choice, kind = self.random.randrange(24), self.one_of(*self.kinds)
        if choice < 6 and len(self.indices) < 3 and depth < 3:
            return self.loop(lambda _: self.block(depth + 1, self.one_of(1, 1, 2, 3)), is_ragged=self.chance(12))
        if choice < 9:
            name, value = self.new_name("v"), self.expression(kind, 1)
            self.scalars[name] = kind
            return [f"{kind} {name} = {value};"]
        if choice < 14 and self.scalars:
            name, kind = self.random.choice(list(self.scalars.items()))
            return [f"{name} = {name} / 2 + {self.expression(kind, 2)} / 2;"]
        if choice < 16 and depth < 3:
            lines = [f"if {self.condition(1)} {{", *self.block(depth + 1, self.one_of(1, 2))]
            return lines + (["} else {", *self.block(depth + 1, 1)] if self.chance(40) else []) + ["}"]
        if choice == 16:
            return [f"if {self.condition(1)} {self.one_of('break', 'continue') if len(self.indices) > 1 else 'continue'};"]
        if choice == 17 and self.chance(60):
            return [self.reduction()]
        if choice == 18 and self.own_arrays:
            name, kind = self.random.choice(list(self.own_arrays.items()))
            return [f"{name}[{self.one_of(*self.indices, self.expression('uint32_t', 0))} & 3] = {self.expression(kind, 1)};"]
        if choice == 18:
            name = self.new_name("own")
            self.own_arrays[name] = kind
            return [f"{kind} {name}[{self.one_of(4, 40)}] = {{0}};"]
        if choice == 19 and self.chance(30):
            return [f"assert({self.one_of(*self.indices)} < 1000 + {self.expression('uint8_t', 0)});"]
        return [self.store()]

    def block(self, depth, count):
        outer = dict(self.scalars), dict(self.own_arrays)
        lines = [line for _ in range(count) for line in self.statement(depth)]
        if depth:
            self.scalars, self.own_arrays = outer
        return lines

    def product(self, kind, first, second):
        pairs = [[first, second], [second, first], ["i", second], [second, "i"], [second]]
        left, right, third = (self.place(kind, self.chance(6) and "i" in pair, True, pair)[0]
                              for pair in (self.one_of(*pairs[2:]), self.one_of(*pairs[:2]), self.one_of(*pairs)))
        if kind not in REALS:
            left = f"(uint32_t){left}"
        return self.one_of(f"{left} * {right}", f"3 * {left} * {right} + {third}", f"({left} > {right} ? {third} : {right})")

    def dense_body(self):
        """Products and their kin, in each order of their loops."""
        kind = self.one_of(*[each for each in self.kinds if each in REALS + ["uint32_t", "uint8_t"]] or ["float"])

        def result(index):
            return self.place(kind, True, True, self.one_of(["i", index], ["i", index], [index, "i"]))[0]

        def by_sums(column):
            target = result(column)
            inner = self.loop(lambda step: [f"{'sum' if is_scalar else target} += {self.product(kind, column, step)};"])
            return [f"{kind} sum = {self.leaf(kind)};", *inner, f"{target} = sum;"] if is_scalar else [f"{target} = 0;", *inner]

        def by_rows(step):
            return self.loop(lambda column: [f"{result(column)} += {self.product(kind, column, step)};"])

        def recurrence(column):
            target, _ = self.place(kind, True, True, ["i", column])
            return [f"if ({column} == 0) continue;"] * self.chance(30) + [
                f"{target} = {target.replace(column, f'({column} - {column} / ({column} + !{column}))' if self.chance(30) else column)} / 2 + {self.leaf(kind)};"]

        is_scalar = self.chance(50)
        lines = self.block(0, self.one_of(0, 0, 1))
        for _ in range(self.one_of(1, 1, 2)):
            lines += self.loop(self.one_of(by_sums, by_sums, by_rows, by_rows, recurrence))
        return lines + self.block(0, self.one_of(0, 0, 1))

    def text(self):
        sizes = [self.one_of(self.random.randrange(1, 80), self.random.randrange(1, 80), 16, 64, 131) for _ in SIZES]
        owners = [each for each in self.arrays if not each.same_as]
        parameters = [f"{self.index_type} {size}" for size in SIZES] + [each.parameter() for each in self.arrays]
        lines = [*self.helpers, f"__attribute__((noipa)) static void nest@({', '.join(parameters)}) {{",
                 *[f"uint32_t {name} = 1;" for name in self.results], *self.lines,
                 *[f'printf(" %u", {name});' for name in self.results], "}",
                 '__attribute__((optimize("O0"))) static void trial@(void) {', "state = @;",
                 "int " + ", ".join(f"{name} = {size}" for name, size in zip(SIZES, sizes)) + ";",
                 *[f"{each.kind} *{each.name} = new_{each.kind}({each.count()});" for each in owners],
                 'printf("seed @:");', "fflush(stdout);",
                 f"nest@({', '.join(SIZES + [each.argument() for each in self.arrays])});",
                 *[f"show_{each.kind}({each.name}, {each.count()});" for each in owners], 'puts("");', "}"]
        return f'#line 1 "seed-{self.seed}.c"\n' + "\n".join(lines).replace("@", str(self.seed)) + "\n"
