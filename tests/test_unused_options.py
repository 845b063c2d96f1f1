"""Tests that no function, option parser or command accepts an option that it never reads."""

from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from option_analysis import find_unused_options

import nnclone

PACKAGE = Path(nnclone.__file__).parent
# For each reason why an option has no effect to give, patterns of ``module:function(option)``.
EXEMPTIONS = {
    "Numba or llvmlite fixes the callback's signature": """
        jit.*(argument_types) jit.*(signature) jit.*(context) jit.pipeline:*(name)
        jit.lowering:select_method(*) jit.lowering:generic(keywords) jit.cache:on_*(_)
        core.interrupts:__call__(_)
    """,
    "An internal callback shares its signature with others that read the parameter": """
        engine.parallel.thread_pool:*(_) *:run_chunk(worker_index)
        *:simulate_chunk(worker_index) training.online.functions:train*(w)
        network.model.properties:*(name) mscript.signatures.rules.*(_)
        mscript.boxed.array:__call__(workspace) *.table:rearrange_rows(x)
        *.table:apply_to_variables(x) *.datetime_types:_format_months(pattern)
        data.processing:_copy_rows(settings) plots.support.figures:_repr_mimebundle_(_)
        *.desugaring.graphics:_rewrite_*(_) *.source_expansion:_expand_statements(module)
        network.*:_initialize_*(_) data.random.generators:generate_state(dtype)
    """,
    "The function declares a C function, or shares the signature of the other lowerings": """
        *.native.support.libc:* *.native.codegen.*(_)
    """,
    "MATLAB fixes the signature of a solver's operator and plot functions": """
        *.optimization.genetic_operators:*(_*) *.optimization.plots:*(_*)
        *.optimization.annealing:*(_problem)
    """,
    "prompt_toolkit or ipykernel fixes the callback's signature": """
        *.line_editor:*(_) *.kernel:do_inspect(detail_level) *.kernel:do_inspect(omit_sections)
    """,
    "The argument is an intermediate result that is recomputed, or only limits memory": """
        *.classic_training:calc*(*Z) *.classic_training:calc*(N) *.classic_training:calcgx(X)
        *.classic_training:calcgx(perf) *.classic_training:calcjejj(MR)
    """,
    "Only the compiled form of the function reads it": "engine.linalg.matmul:*(gemm_address)",
    "The call tests for the option, and another reads it": "*:_format_artist_properties(string)",
    "A type rule names every argument of its builtin, but not all affect the result's shape": """
        *.rules.*:_get_*_shape*(*) *.rules.learning:infer_topology(sizes)
    """,
    "matplotlib's arrows are polygons, without a line width": "*:emit_arrows(linewidth)",
    "The value selects the colormap, which is the default": "*:emit_surface(pairs)",
    "The layout engine positions axis labels": "*:emit_label(position)",
    "The parameter is only a cache key": """
        *:get_epoch_kernel(state_class)
    """,
    "argparse lists the commands, and rejects an unknown one": "*:_create_main_parser(command)",
    "The flag selects the default behavior": """
        *:bi2de(right-msb) *:de2bi(right-msb) *.charts:draw(group) *:imrotate(loose)
        *:padarray(both) *.sets:*(sorted) *:unique(first) *:cov(includenan) *:errorbar(vertical)
        *:edge(both) *:edge(thinning) *:imfilter(same) *:imfilter(corr)
        *:regexprep(literalspacing) *:regexprep(noemptymatch) *:regexprep(stringanchors)
    """,
    "Both names denote the one generator": "*:RandStream(mt19937ar) *:RandStream(twister)",
    "The call only validates; another parser reads the flag": "*:_parse_logical_reduction(all)",
    "The result is the same for every argument": """
        *:dividetrain(ratios) *:dhardlms(a) *:issparse(x) *:usejava(feature) *:license_(*)
        *:normest(tolerance) *:verLessThan(*)
    """,
    "The option selects MATLAB's backend or memory use, and changes no result": """
        *.bindings:_strip_execution_options(*) network.model.network:efficiency(value) *:spalloc(*)
        *:pack(*) *(UseExcel) *(BufSize)
    """,
    "The option controls a desktop window, or a warning, that nnclone does not have": """
        *:_ignore_window_command(*) *:drawnow(options) *:msgbox(style) *:imshow(name)
        *:nntwarn(state) *:getReport(hyperlinks) *:clc(arguments) *:inputdlg(size) *:inputdlg(style)
        *:listdlg(ListSize) *:listdlg(OKString) *(initialmagnification)
        *:listdlg(CancelString)
    """,
    "The contour object holds the same lines as the matrix": "*:clabel(matrix)",
    "The whole call is unsupported, and gives a warning": "*:sound(*) *:light(*) *:_set_camera(*)",
    "Simulink options have no effect on the diagram": "*:gensim(*)",
}
PATTERNS = [pattern for patterns in EXEMPTIONS.values() for pattern in patterns.split()]


@pytest.fixture(scope="module")
def findings():
    paths = {path.relative_to(PACKAGE).with_suffix(""): path for path in PACKAGE.rglob("*.py")}
    sources = {".".join(name.parts): path.read_text("utf-8") for name, path in paths.items()}
    return find_unused_options(sources)


def test_package_reads_every_option(findings):
    unused_options = [
        x for x in findings if not any(fnmatchcase(x, pattern) for pattern in PATTERNS)
    ]
    assert not unused_options, f"Implement, reject or exempt: {sorted(unused_options)}"


def test_every_exemption_matches_a_finding(findings):
    stale_patterns = [
        pattern for pattern in PATTERNS if not any(fnmatchcase(x, pattern) for x in findings)
    ]
    assert not stale_patterns, f"Remove from EXEMPTIONS: {stale_patterns}"


# Source with one unused option, the finding, and a replacement in the source that uses the option.
INJECTED_CASES = [
    ("def f(x, scale=1): return x + 0", "f(scale)", "scale"),
    ("def f(x, *rest): return x + 0", "f(rest)", "sum(rest)"),
    ("async def f(x, scale): return x + 0", "f(scale)", "scale"),
    ("def f(x, **options): return x + 0", "f(options)", "g(**options)"),
    ("f = builtin(lambda x, mode=None: x + 0)", "f(mode)", "mode"),
    ("class A:\n def fit(self, x, rate): return x + 0", "fit(rate)", "rate"),
    (
        "def f(p):\n o = parse_named_options('f', p, {'A': 1, 'B': 2})\n return o['A'] + 0",
        "f(B)",
        "o['B']",
    ),
    (
        "def f(p):\n a, b = parse_named_options('f', p, {'A': 1, 'B': 2}).values()\n return a + 0",
        "f(B)",
        "b",
    ),
    (
        "NAMES = dict.fromkeys(['TolX', 'Display'])\n"
        "def parse(p, names): return dict(parse_named_options('f', p, names))\n"
        "def f(p):\n o = parse(p, NAMES)\n return o['TolX'] + 0",
        "parse(Display)",
        "o['Display']",
    ),
    (
        "def f(p):\n _, flags = split_flags('f', p, ['up', 'down'])\n return ('up' in flags) + 0",
        "f(down)",
        "('down' in flags)",
    ),
    ("def f(p):\n axes, _ = split_target_axes(p)\n return axes", "f(discarded arguments)", None),
    ("def f(p):\n match_keyword('f', p, MODES)", "f('f')", None),
    ("def f(call):\n call.pop_option('Density')", "f(Density)", None),
    (
        "def f(parser): parser.add_argument('-n', '--dry-run')\n"
        "def g(options: Namespace): return print(options) + 0",
        "f(--dry-run)",
        "options.dry_run",
    ),
]


@pytest.mark.parametrize(("source", "finding", "replacement"), INJECTED_CASES)
def test_checker_reports_injected_option(source, finding, replacement):
    assert find_unused_options({"m": source}) == {f"m:{finding}"}
    if replacement:
        assert find_unused_options({"m": source.replace("+ 0", f"+ {replacement}")}) == set()
