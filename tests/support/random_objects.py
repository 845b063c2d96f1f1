"""Seeded loop programs over value and handle objects, with aliasing, dispatch and errors."""

from random_loops import ARRAYS, VALUES, ProgramGenerator

MEMBERS = """
properties, f = [1 2 3]; W = [1 2 3; 4 5 6; 7 8 9]; rate = 0.5; count = 0; items = {1, [2 3]};
    peer = []; limit = 1; end
properties (Constant), GAIN = 3; end
properties (Dependent), total, end
methods
    function y = forward(obj, x), y = obj.W * x + obj.rate; end
    function y = scale(obj, x), if nargin < 2, x = 2; end, y = obj.rate * x; end
    function [low, high] = get_range(obj), low = min(obj.f); high = max(obj.f); end
    function s = summarize(obj, x), if nargin < 2, x = 0; end, s.f = obj.count + x; end
    function y = get.total(obj), y = sum(obj.W(:)); end
    function obj = set.limit(obj, x), obj.limit = x; obj.count = obj.count + 10; end
    function obj = store(obj, x, k), obj.count = obj.count + 1; obj.f(k) = sqrt(x); end
    function obj = record(obj, x), obj.items{end + 1} = x; obj.f = [obj.f, rand]; end
    function y = step(obj), obj.f = obj.f + 1; obj.count = obj.count + 1; y = obj.count; end
    function obj = relax(obj, other)
        for j = 1:3
            for k = 1:3, obj.W(k, j) = obj.W(k, j) - obj.rate * other.W(1, 1); end
        end
    end
end
methods (Static)
    function y = square(x), y = x .* x; end
end
end"""
CLASSES = {
    "Cell": f"classdef Cell {MEMBERS}",
    "Node": f"classdef Node < handle {MEMBERS}".replace("obj = set.", "set."),
    "Leaf": """classdef Leaf < Node
        properties, bias = 2; end
        methods
            function y = forward(obj, x), obj.bias = obj.bias + 1; y = x - obj.bias; end
            function y = scale(obj, x), y = obj.step() > x; end
        end
        end""",
}
OBJECTS = ["v", "v", "v2", "h", "h", "h2", "leaf", "list{i}", "list{j}", "h.peer", "s.owner"]
# @ stands for an object.
READS = """@.f @.W @.rate @.count @.W(N,N) @.f(N) @.f(end) @.W(:,N) @.items{N} @.total @.GAIN
    @.forward(A) @.scale(A) @.scale @.scale() scale(@,A) @.step() @.step step(@) @.square(A)
    @.limit Node.square(A) Cell.GAIN @.summarize(N).f @.summarize.f @.bias (@.count+@.step())
    (@.f+@.step()+@.f) isequal({@},{@}) numel(@) @.scale(@.step()) @.scale(1.5:N)"""
STATEMENTS = """@.f=A @.f=A @.f(N)=N @.W(N,N)=N @.W(:,N)=A @.rate=N @.items{N}=A @.items{j}(N)=N
    @.f=[@.f,N] @.f=[@.f,@.step()] @.f(N)=[] @.limit=N @.GAIN=N @.missing=N @.peer=@ v2=@ h2=@
    v=v.store(N,N) @.store(N,N) store(h,N,N) v2=record(v,A) @.record(A) @.step x=@.step()
    [r,x]=@.get_range() [@.rate,@.f(N)]=@.get_range() v=v.relax(@) @.relax(@) list{N}=@ s.owner=@
    r=@.store(N,N) fprintf('%g\\n',@.count,@.step()) disp(size(@.f))"""


def write_classes(directory):
    for name, text in CLASSES.items():
        (directory / f"{name}.m").write_text(text)


class ObjectProgramGenerator(ProgramGenerator):
    def fill_objects(self, template):
        protected = {"Node": "\0", "GAIN": "\1"}  # their letters are not placeholders
        for name, code in protected.items():
            template = template.replace(name, code)
        parts = [self.choice(OBJECTS) if c == "@" else self.fill(c) for c in template]
        return "".join(parts).translate({ord(code): name for name, code in protected.items()})

    def generate_expression(self, depth):
        if self.random() < 0.5:
            return self.fill_objects(self.choice(READS.split()))
        return self.choice([*ARRAYS, f"({self.generate_number()})"])

    def generate_assignment(self):
        if self.random() < 0.3:
            return f"r = {self.generate_expression(0)};"
        return self.fill_objects(self.choice(STATEMENTS.split())) + ";"

    def generate_element(self):
        indices = ["j", "j", "j", "i", "1", "j + 1", "end"]
        subscripts = self.choices(indices, k=self.choice([1, 2]))
        return f"{self.choice(OBJECTS)}.W({', '.join(subscripts)})"

    def generate_section(self):
        setup = " ".join(f"{name} = {self.choice(VALUES[:6])};" for name in ARRAYS)
        body = "\n".join(self.generate_statement(1) for _ in range(self.choice([1, 2, 3])))
        if self.random() < 0.2:
            body = self.generate_scalar_loop()
        return f"""{setup} j = 1; k = 2; x = 1; r = 0; message = '';
v = Cell; v2 = v; h = Node; leaf = Leaf; h2 = {self.choice(["h", "Node"])};
h.peer = {self.choice(["h", "leaf", "v"])}; list = {{h, leaf, {self.choice(["h2", "v"])}}};
s = struct('owner', {self.choice(["h", "v"])});
for i = 1:3
try
{body}
catch failure
message = [message, failure.message, num2str(failure.stack(1).line)];
end
end
results{{end + 1}} = {{i, j, k, x, r, v, v2, h, h2, leaf, list, s, message}};"""


def generate_object_program(seed, section_count=10):
    generator = ObjectProgramGenerator(seed)
    sections = [generator.generate_section() for _ in range(section_count)]
    return "\n".join(["results = {};", *sections])
