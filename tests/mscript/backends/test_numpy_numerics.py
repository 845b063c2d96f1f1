"""Tests of the NumPy forms of matrix operators and numeric functions in ports."""

import pytest
from port_checks import check_port, get_body

MATRICES = "A = rand(3) + 3 * eye(3); B = rand(3, 2); b = rand(3, 1); r = rand(1, 3);\n"
OPERATOR_CALLS = ("plus(", "minus(", "times(", "divide(", "mpower(", "subsref(", "gt(", "is_true(")


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def get_port_text(source, **helpers):
    port = check_port(source, **helpers)
    return "\n".join([port.texts[0].format_module(), *port.list_helpers().values()])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"x = A \ b;", "np.linalg.solve(A, b)"),
        (r"X = (B' * B) \ B';", "np.linalg.solve(B.T @ B, B.T)"),
        ("x = r / A;", "np.linalg.solve(A.T, r)"),
        ("X = B' / A;", "np.linalg.solve(A.T, B"),
        ("X = inv(A) * B;", "np.linalg.inv(A) @ B"),
        ("X = A^-1;", "np.linalg.inv(A)"),
        ("X = [1 2; 3 4]^30;", "np.linalg.matrix_power("),
        ("n = 1; X = A^n; X(1) = 0;", "np.linalg.matrix_power(A, n)"),
        ("X = tril(A, -1) + triu(A);", "np.tril(A, -1) + np.triu(A)"),
        ("X = kron(A, r); y = kron(r, r);", "np.kron(r, r)"),
        ("X = cov(B);", "np.cov(B, rowvar=False)"),
        ("y = conv(r, [1 2]); z = cross(b, A(:, 1));", "np.convolve("),
        ("y = norm(A) + norm(B, 1) + norm(r, inf) + norm(B, 'fro');", "np.linalg.norm(A, 2)"),
        ("y = sum(sum(B .^ 2)) + mean(mean(A));", "np.sum(B**2) + np.mean(A)"),
        ("y = min(B'); z = std(B'); [u, k] = max(B');", "np.min(B, axis=1)"),
        ("y = cumsum(B');", "np.cumsum(B.T, axis=0)"),
        ("y = sum(cat(3, A, A), 3);", "axis=2"),
        ("[V, D] = eig(cov(B)); y = V' * B';", "y = V.T @ B.T"),
        ("y = range(B);", "np.ptp(B, axis=0)"),
        ("y = length(find(A > 1));", "np.count_nonzero(A > 1)"),
        ("y = 2 ./ cot(r) + atand(r);", "2 / (1 / np.tan(r)) + np.degrees(np.arctan(r))"),
        ("y = mod(10 * r - 5, 3);", "% 3"),
        ("y = round(10 * rand);", "round_to_int("),
        ("y = unique([3 1 3]); z = unique([1 1; 2 0]);", "np.unique("),
        ("y = unique([NaN 1 NaN]);", "equal_nan=False"),
        ("Y = unique([2 1; 1 NaN; 1 5; 2 1; 1 NaN], 'rows');", "axis=0"),
        ("y = ismember([1 NaN 3], [3 NaN]); z = ismember(2, r);", "2 in r"),
        ("y = ismember(B, B(2, :), 'rows');", "np.all(B == B[1, :], axis=1)"),
        ("[~, k] = max([NaN, r]); y = r(k - 1);", "k = argmax("),
        ("for k = 1:3, if 0 == mod(k, 2), r(k) = 0; end; end", "k % 2 == 1"),
        ("y = 0; for k = 1:3, y = y^2 + r(k); end", "y * y"),
        ("y = sqrt(det(A)) + log(trace(inv(A))) + det(A)^0.3;", "np.emath.sqrt(det(A))"),
        ("kind = 'linear'; if kind == 'linear', y = 1; end", 'kind == "linear"'),
    ],
)
def test_port_uses_numpy_form(source, expected):
    assert expected in get_port_text(MATRICES + source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"x = B \ b;", "mldivide("),  # NumPy's solution differs for a rank-deficient matrix
        ("X = A^0.5;", "mpower("),
        ("y = cosd(90);", "cosd(90)"),
        ("y = mod(0.3, 0.1);", "mod(0.3, 0.1)"),
        ("y = sqrt(-1:3);", "np.emath.sqrt("),
        ("y = log(r - 0.5);", "np.emath.log("),
        ("y = sqrt(det(A)^2 - 1e6);", "np.emath.sqrt("),
        ("y = imag(sqrt(-det(A)));", "np.emath.sqrt("),
        ("[V, D] = eig([0 1; -1 0]); y = V';", "np.conj(V).T"),
        ("s = 0; for k = 1:3, s = s + r(r == r(k)); end; X = s * A;", "mtimes("),
        ("c = {2, A}; X = c{1} * c{2};", "mtimes("),
        ("hits = 0; if r(1) > 2, hits = 1; end; y = hits / (hits + hits);", "np.divide("),
    ],
)
def test_port_keeps_general_form_where_numpy_differs(source, expected):
    assert expected in get_port_text(MATRICES + source)


@pytest.mark.parametrize(
    "source",
    [
        "[V, D] = eig(A); y = V * D + 1;",
        "[U, S, V] = svd(B); y = U * S * V';",
        "X = []; for k = 1:2, X = [X; mvnrnd([0 0], eye(2), 5)]; end; y = X + 1;",
        "S(:, :, 1) = A; S(:, :, 2) = A; y = S(:, :, 2) * b;",
        "p = polyfit(1:3, r, 1); y = p(1) * 2 + interp1(1:3, r, 1.5);",
        "y = abs(fft(r, 8)) / 8;",
        "[P, s] = mapminmax(A); y = (A - s.xmin) ./ s.xrange + s.ymin;",
        "[p, s] = mapstd(r); y = p * s.xstd + s.xmean; z = s.xmean; disp(s.xstd)",
        "[p, s] = mapminmax(r); y(2) = s.xmax; z = p / s.gain + r(1) * s.xmin;",
        "net = configure(fitnet(2), A, r); W = net.IW{1}; y = net.LW{2, 1} * tansig(W * A);",
        "net = newff([0 1], [2 1]); [y, ~, ~, e, perf] = sim(net, r, [], [], r); z = e * perf;",
        "[n, x] = hist(r); y = n .* x / nchoosek(4, 2); z = accumarray([1; 2; 1], 1) / 3;",
        "x = r(r == max(r)); y = x^2 + b;",
        "f = fopen('x.txt', 'w'); fprintf(f, '%f ', A); fclose(f); f = fopen('x.txt');\n"
        "x = fscanf(f, '%f', [1 Inf]); fclose(f); y = x(2:3) + 1;",
        "W = zeros(1, 3); lp.lr = 1; W = W + learnk(W, b, [], [], 1, [], [], [], [], [], lp, []);",
        "[x, t] = iris_dataset; y = x' * x(:, 1) + t(1);",
        "load iris_dataset; y = irisInputs(1, :) + 1;",
        "save state B; clear B; load state B; y = A * B;",
        "net = newp([0 1], 1); save state net; load state net; y = sim(net, r) > 0.5;",
        "net = newff([0 1], [2 1]); y = net.trainParam.epochs + net.layers{1}.size;",
        "y = fzero(@(x) x^3 - 2, 1) + integral(@(x) x.^2, 0, 1);",
        "f = @(x) (x(1) - 1)^2 + x(2)^2; y = fminsearch(f, [0 1]) + fminsearch(f, [1 1]);",
        "[t, y] = ode45(@(t, y) A * y - t, [0 1], b); z = y(:, 1) .* t;",
        "f = @(x) x^2 - 2; y = apply(f, 3);\nfunction y = apply(g, x)\ny = g(x) * 2;\nend",
        "n = [1 3 1]; for k = 1:2, W{k} = rand(n(k + 1), n(k)); end\n"
        "a{1} = 1; for k = 1:2, a{k + 1} = tanh(W{k} * a{k}); end",
    ],
)
def test_port_calls_no_matlab_operator(source):
    text = get_port_text(MATRICES + source)
    assert [name for name in OPERATOR_CALLS if name in text] == []


def test_escaping_lambda_accepts_any_argument():
    source = "f = @(x) x * x; c = {f}; y = apply(f, 3); g = c{1}; z = g(magic(3));"
    check_port(source, apply="function y = apply(g, x)\ny = g(x);\nend")


def test_conditionally_saved_variable_has_unknown_type():
    source = "x = 1; save state x; x = eye(2); if rand < 2, save state x; end\n"
    source += "load state x; y = x * [1; 2];"
    assert "mtimes(" in "".join(get_body(check_port(source)))
