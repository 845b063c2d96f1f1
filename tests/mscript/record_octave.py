"""Record Octave's results: ``python tests/mscript/record_octave.py FAMILY...``."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from octave_cases import CASES, read_blocks  # noqa: E402

RECORDER = r"""pkg load image
function t = format_list(items)
  t = ['[' strjoin(items(:)', ',') ']'];
end
function t = encode(x)
  head = sprintf('"%s",%s', class(x), jsonencode(num2cell(size(x))));
  each = @(c) format_list(cellfun(@encode, c, 'UniformOutput', false));
  if iscell(x)
    t = format_list({head, each(x)});
  elseif isstruct(x)
    records = arrayfun(@(s) each(struct2cell(s)), x, 'UniformOutput', false);
    t = format_list({head, format_list(records), jsonencode(fieldnames(x))});
  elseif ischar(x)
    t = format_list({head, ['"' sprintf('\\u%04x', double(x))(1:6 * numel(x)) '"']});
  elseif isnumeric(x) || islogical(x)
    digits = @(v) ['"' strrep(strtrim(sprintf('%.15g ', full(v))), 'NA', 'NaN') '"'];
    parts = {head, digits(real(x)), digits(imag(x))};
    t = format_list(parts(1:2 + iscomplex(x)));
  else
    t = '["object"]';
  end
end
function record(file)
  try
    evalin('base', 'clear -global; clear -variables');
    printed = evalin('base', ['evalc(''source ' file ''')']);
    names = setdiff(evalin('base', 'who()'), {'ans'});
    for k = 1:numel(names)
      names{k} = ['"' names{k} '":' encode(evalin('base', names{k}))];
    end
    text = ['{"printed":' jsonencode(printed) ',"variables":{' strjoin(names, ',') '}}'];
  catch failure
    text = jsonencode(struct('error', failure.message));
  end
  id = fopen([file '.json'], 'w');
  fputs(id, text);
  fclose(id);
end
"""


def run_octave(cases):
    """Return Octave's result for each script in the mapping `cases`."""
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory, f"case{k}.m") for k in range(len(cases))]
        for path, source in zip(paths, cases.values(), strict=True):
            body, *functions = re.split(r"^(?=function )", source, flags=re.M)
            path.write_text("".join(["1;\n", *functions, "\n", body]), "utf-8")
        calls = "".join(f"warning('off', 'all'); record('{p}');\n" for p in paths)
        Path(directory, "recorder.m").write_text(RECORDER + calls)
        command = ["octave", "--no-gui", "--no-window-system", "--quiet", "--norc", "recorder.m"]
        subprocess.run(
            command, cwd=directory, check=True, timeout=300, input=b"", capture_output=True
        )
        texts = [Path(f"{path}.json").read_text("utf-8", "replace") for path in paths]
    return dict(zip(cases, map(json.loads, texts), strict=True))


def record_results(family):
    lines = []
    for name, result in run_octave(read_blocks(family)).items():
        if "error" in result:
            result["error"] = re.sub(r"\S*case\d+\.m", "case.m", result["error"])
            print(f"{family}: {name!r} fails in Octave: {result['error']}")
        elif not name.endswith("(printed)"):
            del result["printed"]
        lines.append(f"{json.dumps(name)}:{json.dumps(result, separators=(',', ':'))}")
    (CASES / f"{family}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    for path_argument in sys.argv[1:]:
        record_results(Path(path_argument).stem)
