"""Generates C++ streams with counted objects and throws at each point, and compares them with their plain builds.

Usage: objects.py FIRST COUNT [FLAGS...].  The flags, such as -fsanitize=address, are for the plugin's build.  JOBS builds run at
once.  The file of each batch that differs is left in the working folder.
"""
import concurrent.futures
import os
import random
import subprocess
import sys

BATCH = 50
ITEMS = 60
CXX = os.environ.get("CXX", "g++")
PARTS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "object-parts")


class Program:
    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.functions = []
        self.names = 0
        self.is_automatic = self.chance(0.25)
        self.has_line = False

    def chance(self, share):
        return self.random.random() < share

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.seed}_{self.names}"

    def first_item(self):
        """Most places never throw, and the others mostly do so for several items in a row."""
        return self.random.randrange(ITEMS) if self.chance(0.25) else 10 * ITEMS

    def trip(self):
        return f"trip(i, {self.first_item()}, {self.random.choice([1, 1, 2, 7])}, {self.random.randrange(4)});"

    def declaration(self):
        """A statement that makes an object, and an expression that reads it."""
        name = self.name("o")
        made = f"counted(v, i, {self.first_item()})"
        return self.random.choice([
            (f"counted {name}(v, i, {self.first_item()});", f"{name}.value"),
            (f"auto {name} = std::make_unique<counted>(v, i, {self.first_item()});", f"{name}->value"),
            (f"auto {name} = std::make_shared<counted>(v + 1);", f"{name}->value"),
            (f"std::unique_ptr<counted> {name}(new {made});", f"{name}->value"),
            (f"std::vector<counted> {name}(i % 3 + 1, {made});", f"{name}.back().value"),
            (f"std::string {name}(i % 40 + 1, 'a' + v % 26);", f"long({name}.size() + {name}[0])"),
            (f"both {name}{{counted(v), std::string(30, 'x'), {made}}};", f"{name}.second.value"),
            (f"const counted &{name} = {made};", f"{name}.value"),
            (f"std::map<long, std::string> {name}{{{{v, \"one\"}}, {{v + 1, \"two\"}}}};", f"{name}.begin()->first"),
            (f"noisy {name}(i);", f"{name}.item"),
        ])

    def output(self):
        return self.random.choice([
            "std::cout << i << ':' << v << '\\n';",
            "std::cout << std::setw(7) << v << std::endl;",
            "std::cout << std::hex << v << std::dec << '\\n';",
            "std::printf(\"%ld %ld\\n\", i, v);",
        ])

    def wait(self):
        """Something that waits for the item's turn, with objects alive."""
        return self.random.choice([
            "remove_absent(i);",
            f"remover {self.name('o')}(i);",
            "try { remove_absent(i); } catch (...) { v = 0; }",
            "std::cout.precision(i % 5 + 1); std::cout << v / 7.0 << '\\n';",
        ])

    def stage(self):
        name = self.name("stage")
        mark = "" if self.is_automatic else "[[spar::stage]] "
        work = f"{self.trip()} v = spin(v + i, {self.random.choice([5, 300, 3000])});"
        if self.chance(0.3):
            work += " " + self.output()
        if self.chance(0.25):
            work += " " + self.wait()
        if self.chance(0.3):
            work = self.declaration()[0] + " " + work
        form = self.random.randrange(5 if self.has_line else 4)
        if form == 0 and not self.is_automatic:
            return f"\n#pragma spar stage\n{{ {work} }}"
        if form == 1:
            self.functions.append(f"{mark}static counted {name}(long i, counted in) {{ long v = in.value; {work} return counted(v); }}")
            held = self.name("o")
            return f"counted {held} = {name}(i, counted(v)); v = {held}.value;"
        if form == 2:
            self.functions.append(f"template <typename T> {mark}static std::unique_ptr<T> {name}(long i, std::unique_ptr<T> in) "
                                  f"{{ long v = in->value; {work} in->value = v; return in; }}")
            return f"v = {name}(i, std::make_unique<counted>(v))->value;"
        if form == 4:
            self.functions.append(f"{mark}static long {name}(long i, const std::string &line) {{ long v = line.size() + line[0]; {work} return v; }}")
            return f"v += {name}(i, line);"
        self.functions.append(f"{mark}static long {name}(long i, long v) {{ {work} return v; }}")
        return f"v = {name}(i, v);"

    def jump(self):
        return self.random.choice(["break;", "continue;", "continue;", "return -v;"])

    def handler(self):
        kind = self.random.choice(["const fault &e", "const std::exception &e", "int e", "const std::string &e", "..."])
        said = "e.what()" if "fault" in kind or "exception" in kind else "\"any\"" if kind == "..." else "e"
        end = self.random.choice(["", "", "v = 7;", "if (i % 5 == 0) throw;", "if (i % 4 == 0) throw fault(-i);", self.jump()])
        return f"catch ({kind}) {{ std::cout << \"handled \" << {said} << '\\n'; {end} }}"

    def block(self, stages, depth=0):
        steps = ["stage"] * stages + [self.random.choice(["object", "object", "trip", "jump", "output"])
                                      for _ in range(self.random.randrange(5))]
        self.random.shuffle(steps)
        text, later = [], []
        for step in steps:
            if step == "stage" and depth < 2 and self.chance(0.4):
                inner = self.block(1, depth + 1)
                text.append(f"try {{ {inner} }} {self.handler()}" if self.chance(0.7) else f"if (i % 3 || i < 9) {{ {inner} }}")
            elif step == "stage":
                text.append(self.stage())
            elif step == "object":
                made, value = self.declaration()
                text.append(made)
                later.append(f"v += {value} % 11;")
            elif step == "jump":
                text.append(f"if (i == {self.first_item()}) {self.jump()}")
            else:
                text.append(self.trip() if step == "trip" else self.output())
        return " ".join(text + later)

    def source(self):
        """What comes before the loop, its head, the start of its body, and what shows the state after it."""
        filled = f"for (long k = 0; k < {ITEMS}; k++)"
        form = self.random.randrange(6)
        self.has_line = form < 2
        return [
            (f"line_reader input({ITEMS}); const std::string &line = input.line;", "while (input.next())",
             "long i = std::stol(input.line);", self.random.choice(["", "std::cout << line << '\\n';"])),
            (f"std::stringstream in; {filled} in << k << std::string(k % 30, '.') << '\\n'; std::string line;",
             "while (std::getline(in, line))", "long i = std::stol(line);", "std::getline(in, line); std::cout << line << '\\n';"),
            (f"std::list<counted> all; {filled} all.emplace_back(k);", "for (const counted &each : all)", "long i = each.value;", ""),
            (f"std::vector<long> all; {filled} all.push_back(k);", "for (long i : all)", "", ""),
            ("long next = 0;", f"while (next < {ITEMS})", "long i = next++;", "std::cout << next << '\\n';"),
            ("", f"for (long i = 0; i < {ITEMS}; i++)", "", ""),
        ][form]

    def write(self):
        before, head, start, after = self.source()
        body = self.block(self.random.randint(1, 3))
        loop = (f"\n#pragma spar stream\n{head} {{ {start} long v = i; {body}\n"
                f"{'v = spin(v, 200);' if self.is_automatic else ''} sum = (sum * 31 + v) % 1000003; kept.emplace_back(v); }}")
        if self.chance(0.6):
            loop = f"try {{ {loop} }} catch (const std::exception &e) {{ std::cout << \"left by \" << e.what() << '\\n'; }}"
        return "\n".join(self.functions + [f"static long program{self.seed}() {{ long sum = 0; std::vector<counted> kept; {before} {loop}",
                                           f"{after} return sum + long(kept.size()); }}"])


def output_of(command, **more):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600, **more)


def try_batch(seeds, flags):
    """Returns the number of seeds that went wrong."""
    stem = f"objects-{seeds[0]}"
    with open(stem + ".cc", "w") as file:
        print('#include "counted.h"', *(Program(seed).write() for seed in seeds), sep="\n", file=file)
        print("int main() {", *(f"run({seed}, program{seed});" for seed in seeds), "}", sep="\n", file=file)
    common = [CXX, "-std=c++17", "-w", "-I", PARTS, stem + ".cc"]
    level = "-O2" if seeds[0] // BATCH % 4 == 0 else "-O0"
    results = []
    for name, more in (("plain", []), ("spar", ["-fplugin=spar.so", "-fchecking", level, *flags])):
        built = output_of([*common, *more, "-o", f"{stem}.{name}"])
        if built.returncode:
            print(built.stdout[:3000])
            return len(seeds)
        ran = output_of([f"./{stem}.{name}"], env={"SPAR_WORKERS": "4", **os.environ})
        results.append((ran.stdout + f"status {ran.returncode}").split("seed ")[1:])
    wrong = [seed for k, seed in enumerate(seeds) if results[0][k:k + 1] != results[1][k:k + 1]]
    if wrong:
        print(f"{stem}.cc differs for the seeds", *wrong)
    else:
        for ending in ("cc", "plain", "spar"):
            os.remove(f"{stem}.{ending}")
    return len(wrong)


def main():
    first, count = int(sys.argv[1]), int(sys.argv[2])
    batches = [range(start, min(start + BATCH, first + count)) for start in range(first, first + count, BATCH)]
    with concurrent.futures.ThreadPoolExecutor(int(os.environ.get("JOBS", 1))) as pool:
        wrong = sum(pool.map(lambda seeds: try_batch(seeds, sys.argv[3:]), batches))
    print(f"{count} streams: {wrong} wrong")
    sys.exit(wrong != 0)


main()
