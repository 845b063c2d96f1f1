"""Seeded loop programs with growth, aliasing, NaN, errors and changes of type.

Each section sets its variables afresh, runs one loop and appends the variables to `results`.
"""

import random

FUNCTIONS = """\
function [y, count] = extend(x, limit)
y = x; count = 0;
if nargin < 2, limit = 2; end
while count < limit && count < 4, count = count + 1; y(end + 1) = count; end
end
function y = perturb(x)
y = x + rand;
if numel(y) > 3, y(2) = randn; return, end
for k = 1:numel(y), y(k) = sqrt(y(k)); end
end
function s = update(s, x)
s.f = x; s.h.items{2} = x;
end
"""
ARRAYS = list("abc")
VALUES = [
    *["[1 -2 3]", "[2; 0; 1]", "[1 2 3; 4 5 6; 9 8 7]", "randn(3)", "rand(1, 3)", "randn(3, 1)"]
    * 3,
    *["[]", "2", "-0.5", "[1 NaN 3]", "[Inf 0; -1 NaN]", "zeros(0, 3)", "zeros(1, 0)", "true"],
    *["[true false true]", "rand(3) > 0.5", "reshape(1:18, 3, 3, 2)", "rand(2, 3)", "(1:40)'"],
    *["ones(33, 3)", "'abc'", "{1, [2 3], 'x'}", "int8([1 2 3])", "[1i 2 3]", "rand(1, 1, 3)"],
]
NUMBERS = ["i", "i", "i", "j", "k", "1", "2", "3", "x", "0", "0.5", "-1"]
SUBSCRIPT_LISTS = ["{':'}", "{':', ':'}", "{2, ':'}", "{[1 2]}", "{}", "{'a'}", "{true}"]
OPERATORS = ["+", "-", ".*", "*"] * 2 + [
    "./",
    "/",
    ">",
    "<=",
    "==",
    "~=",
    "&",
    "|",
    ".^",
    "^",
    "\\",
]
UNARY = """sum sum max min mean prod any all abs sqrt exp log tanh floor ceil fix round sign find
    sort cumsum numel length size isempty isnan isinf nnz norm double logical squeeze sumsqr diff
    extend perturb scale logsig tansig cos asin isscalar
    fliplr flipud diag mse hardlim hardlims - ~ +"""
# A and B stand for expressions, and N for a number.
TEMPLATES = """max(A,B) min(A,B) mod(A,N) rem(A,B) sum(A,2) mean(A,1) max(A,[],2) size(A,1) A' A'*B
    A*B' [A,B] [A;B] [A,N] [N;A] repmat(A,N,2) dot(A,B) reshape(A,[],1) reshape(A,1,N) find(A,1)
    find(A,2,'last') sort(A,'descend') A.^2 zeros(size(A)) isequal(A,B) xor(A,B) (A>0&&B<1)
    (N>1||A) cumsum(A,2) sum(A,3) atan2(A,B) any(A,2) scale(A) bsxfun(@minus,A,B)
    arrayfun(@(z)sqrt(z)*k,A) arrayfun(@(y,z)y>z,A,B) arrayfun(scale,A) arrayfun(@perturb,A)
    sum(A,'all') mean(A,'all') any(A,'all') a(dims{:},N) b(N,dims{:}) c(w{:}) a(:,dims{:},1:N)
    arrayfun(@(z)sum(a(:,z)),1:N) arrayfun(@(z)numel(arrayfun(@(y)y+z,b)),A)"""
LEAVES = """s.f w{1} w{j} p(j).f [p.f] [w{:}] flag [] rand(1,N) randn(N,1) randi(N) randperm(N)
    zeros(N,N) ones(1,N) eye(N) (N:N) (N:-1:N) (0:0.3:N) [N,N,N] [N;N] true(1,N) nan randn
    randi([N,4],1,2) exprnd(N) normrnd(N,N) {N,a} p(N) w(N) randperm(5,N)
    sub2ind(size(a),N,N) isfield(s,'g') struct('f',a,'g',N)"""


class ProgramGenerator(random.Random):
    def fill(self, template, depth=0):
        parts = {
            "A": lambda: self.generate_expression(depth),
            "B": lambda: self.generate_expression(0),
            "N": self.generate_number,
        }
        return "".join(parts[c]() if c in parts else c for c in template)

    def generate_number(self):
        x, y, array = *self.choices(NUMBERS, k=2), self.choice(ARRAYS)
        forms = [f"({x} + 1)", f"({x} * {y})", f"numel({array})", f"mod({x}, 2)", f"max({x}, {y})"]
        return self.choice([x] * 12 + forms)

    def generate_subscripts(self):
        def generate_index():
            x, array = self.generate_number(), self.choice(ARRAYS)
            forms = [
                ":",
                ":",
                "end",
                "end + 1",
                f"1:{x}",
                f"{x}:end",
                f"{array} > 0",
                "[2 1]",
                "[]",
            ]
            return self.choice(["i", "i", "j", x, x, "flag", *forms])

        return ", ".join(generate_index() for _ in range(self.choice([1, 1, 1, 2, 2, 2, 3])))

    def generate_expression(self, depth):
        array = self.choice(ARRAYS)
        if not depth:
            match self.randrange(8):
                case 0 | 1:
                    return f"{array}({self.generate_subscripts()})"
                case 2:
                    return self.fill(self.choice(LEAVES.split()))
                case 3:
                    return f"({self.generate_number()})"
            return array
        depth = self.randrange(depth)
        forms = [f"(A {self.choice(OPERATORS)} B)", "FUNCTION", self.choice(TEMPLATES.split()), "A"]
        if (form := self.choice(forms)) == "FUNCTION":
            return f"({self.choice(UNARY.split())}({self.generate_expression(depth)}))"
        return self.fill(form, depth)

    def generate_assignment(self):
        array, value, x = self.choice(ARRAYS), self.generate_expression(2), self.generate_number()
        target = f"{array}({self.generate_subscripts()})"
        forms = [f"{array} = {value}"] * 6 + [f"r = {value}"] * 6 + [f"{target} = {value}"] * 3
        forms += [f"{target} = {x}"] * 3 + [f"{target} = []", f"x = {value}", f"flag = {value}"]
        forms += [f"{array} = [{array}, {value}]", f"{array} = [{array}; {value}]"]
        forms += [f"s.f = {value}", f"s.g(i) = {x}", f"s.f({self.generate_subscripts()}) = {x}"]
        forms += [f"w{{{x}}} = {value}", f"w{{j}}(i) = {x}", f"w{{i, j}} = {array}", "w{1} = w"]
        forms += [f"p({x}).f = {value}", f"p(j).g = {x}", f"p({x}) = p(1)", f"p(j).f(i) = {x}"]
        forms += [f"[{array}, k] = extend({value}, j)", f"[r, k] = max({value})", "s.g = s"]
        forms += [f"[r, x] = sort({value})", f"[k, x] = size({value})", f"s = update(s, {value})"]
        forms += [f"[{array}(i), x] = min({value})", f"u({self.generate_subscripts()}) = {value}"]
        forms += [f"fprintf('%.6g\\n', {array}({x}))", f"w({x}) = []", f"s.f = [s.f, {x}]"]
        forms += [f"[k, x] = ind2sub(size({array}), {x})", f"[a, b] = deal({value}, a)"]
        return self.choice(forms) + ";"

    def generate_statement(self, depth):
        if not depth or self.random() < 0.7:
            return self.generate_assignment()
        body = "\n".join(self.generate_statement(depth - 1) for _ in range(self.choice([1, 2])))
        x, condition = self.generate_number(), self.generate_expression(1)
        jump = self.choice(["", "", "if rand > 0.7, break, end\n", "if j == 1, continue, end\n"])
        forms = [f"for j = 1:{x}\n{jump}", f"for j = {x}:-1:1\n{jump}", f"for j = {condition}\n"]
        forms += [
            f"if {condition}\n",
            f"if {x} > 1 & {condition}\n",
            "if rand > 0.5\nk = 1;\nelse\n",
        ]
        forms += [f"t = 0;\nwhile t < 2 && rand < 0.9\nt = t + 1;\n{jump}", "try\n"]
        forms += [f"switch {x}\ncase {{1, 3}}\nk = 3;\notherwise\n"]
        return f"{self.choice(forms)}{body}\nend"

    def generate_scalar_expression(self, depth):
        if not depth:
            return self.choice([self.generate_element(), self.generate_element(), *"xrkij2"])
        a, b = (self.generate_scalar_expression(self.randrange(depth)) for _ in range(2))
        forms = [f"({a} {self.choice('+-*/>')} {b})"] * 5 + [f"sqrt({a})", f"max({a}, {b})"]
        return self.choice([*forms, f"exp({a})", f"mod({a}, {b})", f"{a}^2", f"round({a})"])

    def generate_element(self):
        indices = ["j"] * 6 + ["i", "i", "k", "1", "j + 1", "4 - j", "2 * j - 1", "(i - 1) * 2 + j"]
        subscripts = self.choices([*indices, "end", "x"], k=self.choice([1, 1, 2, 2, 2, 3]))
        array = self.choice([*ARRAYS, *ARRAYS, "s.f", "w{1}", "p(k).f"])
        return f"{array}({', '.join(subscripts)})"

    def generate_scalar_loop(self):
        lines = [self.choice(["for j = 1:3", "for j = 3:-1:1", "for j = i:3", "for j = 1:2:3"])]
        for _ in range(self.choice([1, 2, 3])):
            target = self.choice([self.generate_element()] * 2 + ["x", "r"])
            line = f"{target} = {self.generate_scalar_expression(2)};"
            condition = f"{self.generate_scalar_expression(1)} > 2"
            forms = [line] * 4 + [f"if {condition}, {line} end", f"if {condition}, break, end"]
            lines.append(self.choice(forms))
        return "\n".join([*lines, "end"])

    def generate_section(self):
        setup = " ".join(f"{name} = {self.choice(VALUES)};" for name in ARRAYS)
        alias = self.choice(["", "b = a;", "s.f = a;", "w{1} = a;"])
        body = "\n".join(self.generate_statement(2) for _ in range(self.choice([1, 1, 2, 3])))
        if self.random() < 0.25:
            forms = ["randn(3)", "rand(6, 4)", "rand(3, 4, 3)", "reshape(1:16, 4, 4)", "1:7"]
            setup = " ".join(f"{name} = {self.choice(forms)};" for name in ARRAYS)
            body = self.generate_scalar_loop()
        return f"""{setup} j = 1; k = 2; x = 1; r = 0; flag = rand > 0.5; clear u
s = struct('f', [1 2 3]); w = {{[4 5 6], 2}}; p = struct('f', {{1, 2}}); message = ''; {alias}
scale = @(v) k * v + a(1); dims = {self.choice(SUBSCRIPT_LISTS)};
for i = 1:3
try
{body}
catch failure
message = [message, failure.message, num2str(failure.stack(1).line)];
end
end
if ~exist('u', 'var'), u = 'unset'; end
results{{end + 1}} = {{a, b, c, i, j, k, x, r, flag, s, w, p, u, message}};"""


def generate_loop_program(seed, section_count=10):
    generator = ProgramGenerator(seed)
    sections = [generator.generate_section() for _ in range(section_count)]
    return "\n".join(["results = {};", *sections, FUNCTIONS])
