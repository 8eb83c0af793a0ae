"""Random streams and marked loops whose iterations may depend on one another, or do what a later one must not.

None does what the documentation leaves to the programmer: an item uses no other item's file, and a marked loop's plain stores at
places that depend on data hit different places, or store equal values.  In the templates, @ is the seed.
"""
import random


class Program:
    """`here` is the text for the file with the loop, and `elsewhere` that for a second file."""

    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.here, self.elsewhere = [], []
        self.set_up, self.after = [], []
        self.function_count = 0
        self.statics = []

    def chance(self, percent):
        return self.random.randrange(100) < percent

    def one_of(self, *choices):
        return self.random.choice(choices)

    def define(self, result, parameters, body, attribute=""):
        """Defines a function in either file, and returns its name."""
        self.function_count += 1
        name = f"f@_{self.function_count}"
        head = f"{result} {name}({parameters})"
        if self.chance(30) and not any(callee in body for callee in self.statics):
            self.here.append(f"{attribute} {head};")
            self.elsewhere.append(f"{head} {{\n{body}\n}}")
        else:
            self.statics.append(name + "(")
            self.here.append(f"{attribute} static {head} {{\n{body}\n}}")
        return name

    def give_each_item_a_file(self):
        self.set_up = ['for (int i = 0; i < ITEMS; i++) { char name[16]; sprintf(name, "old%d", i); '
                       'FILE *file = fopen(name, "w"); fprintf(file, "was %d\\n", i); fclose(file); }']

    def finish(self, function, stop, fault):
        """`a` and `b` are apart, the same, or a few elements from one another."""
        distance = self.one_of(250, 250, 250, 0, 1, -1, 2, -3, 7, 30)
        count, width = self.random.randrange(20, 49), self.one_of(0, 1, 2, 5, 48, 48)
        self.here += [
            "__attribute__((noinline)) static unsigned loop@(int n, unsigned *a, unsigned *b, int width, int stop, int fault) {",
            *function, "}",
            "static void trial@(void) {", *self.set_up,
            f'printf("result %u\\n", loop@({count}, cells + ROOM, cells + ROOM + {distance}, {width}, {stop}, {fault}));',
            *self.after, "}"]

    def text(self, lines):
        return f'#line 1 "seed-{self.seed}.c"\n' + "\n".join(lines).replace("@", str(self.seed)) + "\n"


class Stream(Program):
    """The item's number is `i`, and its value `x`."""

    def __init__(self, seed):
        super().__init__(seed)
        self.before, self.body, self.epilogue = [], [], []
        self.uses_files = self.chance(25)
        self.has_nodes = self.chance(20)
        stage_count = self.one_of(1, 1, 2)
        leaving_part = self.random.randrange(2 * stage_count + 1) if self.chance(70) else None
        if leaving_part == 0 and self.chance(70):
            leaving_part = 2 * stage_count
        faulting_stage = self.random.randrange(stage_count) if self.chance(35) else None
        stop = self.random.randrange(1, 18)
        fault = stop + self.one_of(1, 1, 2, 5, -1)
        # What C leaves undefined has no sequential result, unless the loop ends before it.
        self.may_be_undefined = leaving_part is not None or not self.uses_files
        self.write_source()
        for part in range(2 * stage_count + 1):
            if part % 2:
                self.write_stage(exits=part == leaving_part, faults=part // 2 == faulting_stage)
                continue
            if part == leaving_part:
                self.body.append("if (i == stop) " + self.one_of("break;", "break;", "goto out;", "return x;", "exit(3);"))
            if part == 2 * stage_count or self.chance(25):
                self.write_serial_code(is_sink=part == 2 * stage_count)
        head = "for (struct node *node = nodes; node && i < n; node = node->next, i++) {" if self.has_nodes else "for (; i < n; i++) {"
        self.set_up.append("atexit(print_memory);")
        self.finish(["unsigned sum = 0;", "int i = 0;", *self.before, "#pragma spar stream" + self.one_of("", "", "", " window(3)", " workers(7)"),
                     head, *self.body, "}", "out:", *self.epilogue, "return sum + i;"],
                    stop, fault)

    def write_source(self):
        kind = self.random.randrange(8)
        if kind < 3:
            self.body.append(f"unsigned x = {self.one_of('i', 'i', 'b[i]', 'b[i + 1]', 'node->value' if self.has_nodes else 'i')};")
        elif kind == 3:
            self.body.append("unsigned x = " + self.one_of("rand();", "random();", self.define("int", "void", "return rand();") + "();"))
            self.epilogue.append("sum += rand();")
        elif kind == 4:
            self.before.append('int input = open("input", O_RDONLY);')
            self.body += ["char text[8];", "if (read(input, text, 8) != 8) break;", "unsigned x = text[5] * 10 + text[6];"]
            self.epilogue.append("sum += lseek(input, 0, SEEK_CUR);")
        else:
            reading = self.one_of('unsigned x = 0; if (fscanf(input, "%u", &x) != 1) x = 1;', "unsigned x = getc(input);",
                                  "char line[16]; unsigned x = fgets(line, sizeof line, input) ? atoi(line) : 1;",
                                  "unsigned x = 0; if (fread(&x, 3, 1, input) != 1) x = 1;")
            if self.chance(35):
                reading = f"unsigned x = {self.define('unsigned', 'FILE *input', reading + ' return x;')}(input);"
            self.before.append('FILE *input = fopen("input", "r");')
            self.body.append(reading)
            self.epilogue.append("sum += ftell(input) * 256 + getc(input);")

    def memory_work(self):
        """A stage's parameters, its arguments and its statements."""
        works = [
            ("struct account *to", "&accounts[keys[i]]", "x = to->balance = linger(to->balance + x); to->visits++;"),
            ("unsigned *to", self.one_of("&bins[keys[i]]", "&bins[permutation[i]]", "&a[keys[i]]", "&a[i]", "a + i * width / 48"),
             self.one_of("*to = linger(*to + x);", "*to = linger(x);", "x += linger(*to); *to += 1;")),
            ("unsigned *to, const unsigned *from", f"&a[i], &b[{self.one_of('i', 'i + 1', 'keys[i]')}]", "x += *to = linger(*from + x);"),
            ("unsigned *to, const unsigned *from", "&a[i], &a[i - width]", "x += *to = linger(*from);"),
            ("unsigned *to, const unsigned *from", "a, b", "x += to[i] = linger(from[i] + x);"),
            ("unsigned *row", self.one_of("rows[i]", "grid[keys[i]]", "grid[i]", "a + 2 * i"),
             "for (int k = 0; k < 4; k++) row[k] = linger(row[k] + x);"),
            ("unsigned *row", self.one_of("rows[i]", "a + 3 * i"), "unsigned from[3] = {linger(x), row[1]}; memcpy(row, from, sizeof from);"),
            ("int key", "keys[i]", "x = bins[key] = linger(bins[key] + x);"),
        ]
        if self.has_nodes:
            works = [("struct node *node", "node", work) for work in (
                "node->value = linger(node->value + x);", "x += node->value = linger(node->previous->value);",
                "x += node->owner->balance = linger(node->owner->balance + x);",
                "for (int k = x % 4; node && k >= 0; k--, node = node->next) x += node->value = linger(node->value + x);",
                "for (int k = 0; node && k < 3; k++) { x += node->value++; node = linger(x) & 1 ? node->next : node->previous; }")] + works[:2]
        return self.one_of(*works)

    def file_work(self):
        name = 'char name[16]; sprintf(name, "%s%%d", i); '
        write = 'FILE *file = fopen(name, "%s"); if (file) { fprintf(file, "%%u\\n", x); fclose(file); }'
        if self.chance(50):
            return name % f"new{self.function_count}-" + self.one_of(
                write % "w", "x += mkdir(name, 0777);", "int file = open(name, O_WRONLY | O_CREAT, 0666); x += write(file, &x, 4); close(file);")
        self.give_each_item_a_file()
        return name % "old" + self.one_of(
            write % "w", write % "a", write % "r+", "x += remove(name);", "x += unlink(name);", "x += truncate(name, 2);",
            'char moved[16]; sprintf(moved, "moved%d", i); x += rename(name, moved);')

    def write_stage(self, exits, faults):
        parameters, arguments, work = ["int i", "unsigned x"], ["i", "x"], ["x = linger(x);"]
        if self.chance(60):
            parameter, argument, statements = self.memory_work()
            parameters.append(parameter)
            arguments.append(argument)
            work.append(statements)
        if self.uses_files and self.chance(70):
            work.append("{ " + self.file_work() + " }")
        if self.chance(20):
            work.append(self.one_of('printf("stage %u\\n", x);', "if (x & 1) putchar('a' + i % 26);", 'x += printf("%u,", x);'))
        if faults:
            parameters.append("int fault")
            arguments.append("fault")
            undefined = ["if (i == fault) x += *nowhere;", "x += (x | 64) / (unsigned)(i - fault);"] * self.may_be_undefined
            work.insert(0, self.one_of("if (i >= fault) abort();", "assert(i != fault);", "if (i == fault) __builtin_trap();", *undefined))
        if exits:
            parameters.append("int stop")
            arguments.append("stop")
            work.append("if (i == stop) exit(4);")
        body, declared = "\n".join(work + ["return x;"]), ", ".join(parameters)
        if self.chance(30):
            names = ", ".join(parameter.split()[-1].lstrip("*") for parameter in declared.split(","))
            body = f"return {self.define('unsigned', declared, body)}({names});"
        attribute = '__attribute__((spar_stage("serial")))' if self.chance(10) else "STAGE"
        self.body.append(f"x = {self.define('unsigned', declared, body, attribute)}({', '.join(arguments)});")

    def write_serial_code(self, is_sink):
        if is_sink:
            self.body.append(self.one_of("sum = sum * 31 + x;", 'printf("%d %u\\n", i, x);'))
        kind = self.random.randrange(10)
        if kind == 0:
            self.body.append("if (x % 4 == 0) continue;")
        elif kind == 1:
            self.body.append(self.one_of("scattered[keys[i]] += x;", "scattered[i] = x;", "a[i] += x;", "x += b[i + 2];"))
        elif kind == 2 and not any("output" in line for line in self.before):
            self.before.append('FILE *output = fopen("output", "w");')
            self.body.append('fprintf(output, "%u\\n", x);')
        elif kind < 6 and self.uses_files:
            self.body.append("{ " + self.file_work() + " }")


class Loop(Program):
    """The iteration's number is `i`, and `x` is a value that only it has."""

    def __init__(self, seed):
        super().__init__(seed)
        self.after = ["print_memory();"]
        body = ["unsigned x = linger(i + @);"]
        if self.chance(15):
            body.append("if (x % 5 == 0) continue;")
        kinds = [self.subscripts, self.subscripts, self.update, self.update, self.store, self.rows]
        if self.chance(15):
            kinds += [self.one_of(self.leaving, self.files)] * 2
        for kind in self.random.sample(kinds, self.one_of(1, 1, 2, 3)):
            body.append(self.perhaps_in_function(kind()))
        if self.chance(10):
            body.append(self.one_of("*out++ = x;", "for (int k = 0; k < width % 4; k++) *out++ += x;", "if (x & 1) *out++ = x;"))
        head = self.one_of("for (int i = 0; i < n; i++) {", "for (int i = 0; i < n; i++) {", "for (int i = n - 1; i >= 0; i--) {",
                           "for (int i = 1; i < n; i += 2) {")
        self.finish(["unsigned *out = b;", "#pragma spar gpu", head, *body, "}", "return out - b;"], self.random.randrange(60), 0)

    def perhaps_in_function(self, statement):
        if "break" in statement or self.chance(65):
            return statement
        parameters = "int i, unsigned x, unsigned *a, unsigned *b, int width, int stop"
        return f"{self.define('void', parameters, statement)}(i, x, a, b, width, stop);"

    def subscripts(self):
        def affine():
            return f"{self.one_of(1, 1, 2, 3)} * i + {self.one_of(0, 0, 1, 2, 17, 40)}"
        return self.one_of(
            "a[i] = linger(b[i]) + x;", "a[i] = b[i - 1] + b[i + 1] + x;", f"a[{affine()}] = linger(b[{affine()}]);",
            f"a[{affine()}] = linger(a[{affine()}]);", "a[i] = linger(a[i - width]);", "a[i] += linger(a[width]);",
            "a[i] = linger(b[keys[i]]);", "a[i] = x; b[i] = x + 1;", "if (x & 1) a[i] = linger(b[i + 1]);",
            "a[i * width / 48] = x;", "memcpy(&a[2 * i], &bins[i / 2], 2 * sizeof *a);",
            "for (int k = 0; k < 3; k++) { if (x >> k & 1) break; a[i * (width % 4) + k] += x; }")

    def update(self):
        place = self.one_of("bins[keys[i]]", "bins[keys[i]]", "bins[x % KEYS]", "bins[i % (width + 1) % ITEMS]", "bins[permutation[i]]",
                            "accounts[keys[i]].balance", "nodes[i].owner->balance", "a[keys[i]]")
        if self.chance(25):
            return f"{self.define('void', 'unsigned *to, unsigned x', self.one_of('*to += x;', '*to = linger(*to) + x;'))}(&{place}, x);"
        return self.one_of(f"{place}++;", f"{place} += x;", f"{place} ^= x;", f"{place} = linger({place}) + x;",
                           f"if (x % 2000 > {place}) {place} = x % 2000;", "reals[keys[i] % KEYS] += x / 3.0;",
                           f"grid[i][0] = {place}++;", "nodes[i].value = linger(nodes[i].previous->value);")

    def store(self):
        return self.one_of("scattered[permutation[i]] = x;", "scattered[keys[i]] = 1;", "scattered[keys[i]] = keys[i] + 5;",
                           "if (x % 3 == 0) scattered[0] = i;", "if (x % 3 == 0) scattered[width % 8] = x;")

    def rows(self):
        row = self.one_of("rows[i]", "grid[keys[i]]", "grid[i]")
        return f"for (int k = 0; k < 4; k++) {row}[k] {self.one_of('+= x + k', f'= linger({row}[k]) + x')};"

    def leaving(self):
        return self.one_of("if (i == stop) exit(3);", "if (i == stop) exit(3);", "assert(i != stop);", "if (i == stop) break;")

    def files(self):
        return ('{ char name[16]; sprintf(name, "new%d", i); FILE *file = fopen(name, "w"); fprintf(file, "%u\\n", x); fclose(file); }'
                if self.chance(80) else 'printf("%u\\n", x);')


class Ordinary(Program):
    """A stream as it is written with no thought of stages: its statements share variables and buffers at random."""

    VALUES = ("x", "x", "x", "y", "y", "sum", "last", "count", "i", "record.length", "bins[i % 4]")

    def __init__(self, seed):
        super().__init__(seed)
        self.marks = self.one_of("none", "none", "none", "calls", "statements")
        self.has_line = False
        head, first, last = self.loop()
        body = [self.statement() for _ in range(self.random.randrange(1, 7))]
        body.insert(self.random.randrange(len(body) + 1), self.work())
        clauses = ""
        if self.chance(20):
            clauses = " collapse(2)"
            before, after = ([self.statement(leaves=False) for _ in range(self.random.randrange(3))] for _ in range(2))
            body = [*before, f"for (int j = 0; j < {self.one_of('3', 'i % 4', 'width % 5')}; j++) {{", "unsigned x = i + j;", *body, "}", *after]
        ending = self.random.sample(['printf("%s\\n", text);', "sum += work[0] + work[5];", "sum += record.length;", "sum += y;",
                                     "sum += heap[3];", "sum += ftell(input);"], self.one_of(0, 0, 1, 2))
        self.after = ["print_memory();"]
        self.finish(["unsigned sum = 0, last = 1, count = 0, y = 0, work[8] = {0}, *heap = calloc(8, sizeof *heap);", "int i = 0;",
                     'char text[32] = "", *line = NULL;', "size_t room = 0;", "struct node *node = nodes;",
                     "struct { unsigned length; char *bytes; } record = {0, calloc(32, 1)};", 'FILE *input = fopen("input", "r");',
                     "#pragma spar stream" + clauses, head, f"unsigned x = {first};", *body, last, "}", "out:", *ending,
                     "free(heap);", "return sum + last + count + i;"], self.random.randrange(1, 60), 0)

    def loop(self):
        """The loop's head, the item's first value, and the end of its body."""
        kind = self.random.randrange(7)
        self.may_continue = kind not in (1, 2)
        self.has_line = kind == 4
        return [("for (; i < n; i++) {", "i", ""),
                ("while (i < n) {", "b[i]", "i++;"),
                ("while (node && i < n) {", "node->value", "node = node->next; i++;"),
                ("for (; i < n && fgets(text, sizeof text, input); i++) {", "text[5]", ""),
                ("for (; i < n && getline(&line, &room, input) > 0; i++) {", "line[6]", ""),
                ("for (; i < n && (record.length = fread(record.bytes, 1, 3 + i % 9, input)); i++) {", "record.length", ""),
                ("for (;; i++) { if (i == n || !fgets(text, 5 + i % 5, input)) break;", "i", "")][kind]

    def value(self):
        return self.one_of(*self.VALUES) + self.one_of("", "", " + x", " * 3")

    def string(self):
        return self.one_of("text", "text", "record.bytes", "line" if self.has_line else "text")

    def work(self):
        attribute = "STAGE" if self.marks == "calls" else ""
        kind = self.random.randrange(5)
        if kind == 0:
            statement = f"x = {self.define('unsigned', 'unsigned x', 'return linger(x);', attribute)}({self.value()});"
        elif kind == 1:
            hashing = "unsigned x = 0; for (; *c; c++) x = linger(x + *c); return x;"
            statement = f"x += {self.define('unsigned', 'const char *c', hashing, attribute)}({self.string()});"
        elif kind == 2:
            buffer = self.one_of("work", "heap")
            filling = f"for (unsigned k = 0; k < {self.one_of('8', '8', '1 + x % 8')}; k++) to[k] = linger(x + k);"
            statement = f"{self.define('void', 'unsigned *to, unsigned x', filling, attribute)}({buffer}, x); x += {buffer}[0];"
        elif kind == 3:
            statement = f"for (char *c = {self.string()}; *c; c++) x = linger(x + {self.one_of('*c', '*c', '(*c ^= 64)')});"
        else:
            statement = f"for (int k = 0; k < 3; k++) x = linger(x + {self.value()});"
        return f"\n#pragma spar stage\n{{ {statement} }}" if self.marks == "statements" else statement

    def statement(self, leaves=True):
        kind = self.random.randrange(12)
        if kind == 0:
            return self.work() if leaves else "count++;"
        if kind == 1 and leaves:
            return self.one_of("if (i == stop) goto out;", "if (x % 61 == 0) return sum;", 'if (i == stop) { printf("%s", text); exit(2); }',
                               *["if (x % 3 == 0) continue;", "if (x % 4 == 0) { count++; continue; }"] * self.may_continue)
        if kind < 5:
            return self.one_of(f'printf("%u\\n", {self.value()});', f"puts({self.string()});", "putchar('a' + x % 26);")
        if kind == 5:
            return self.one_of('sprintf(text, "%u", x);', "text[3] = 0;", 'if (x & 1) strcpy(text, "odd");', "x += work[x % 8];",
                               "for (int k = 0; k < 8; k++) x += heap[k];", f"{{ char *p = strchr({self.string()}, '1'); if (p) x += linger(p[1]); }}")
        target = self.one_of("x", "x", "y", "y", "sum", "last", "count", "bins[i % 4]", "scattered[i]")
        statement = f"{target} {self.one_of('=', '+=', '+=')} {self.value()};"
        return f"if ({self.value()} & 1) {statement}" if self.chance(20) else statement
