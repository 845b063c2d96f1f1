"""The MATLAB scripts for `compiled_loops`: typical coursework loops, repeated `COUNT` times.

Each prints one number that does not depend on the random stream, which differs between runtimes.
"""

SCALAR_BACKPROPAGATION = """
X = reshape(sin(1:800), 8, 100); T = [X(1, :) .* X(2, :) > 0; X(3, :) > 0] * 1;
hidden = 12; rate = 0.1;
W1 = reshape(cos((1:hidden * 8) .^ 2), hidden, 8) / 2; b1 = zeros(hidden, 1);
W2 = reshape(sin((1:hidden * 2) .^ 2), 2, hidden) / 2; b2 = zeros(2, 1);
h = zeros(hidden, 1); d1 = zeros(hidden, 1); y = zeros(2, 1); d2 = zeros(2, 1);
for epoch = 1:COUNT
    sse = 0;
    for n = 1:100
        for i = 1:hidden
            s = b1(i);
            for j = 1:8
                s = s + W1(i, j) * X(j, n);
            end
            h(i) = 1 / (1 + exp(-s));
        end
        for k = 1:2
            s = b2(k);
            for i = 1:hidden
                s = s + W2(k, i) * h(i);
            end
            y(k) = 1 / (1 + exp(-s));
            e = T(k, n) - y(k);
            sse = sse + e^2;
            d2(k) = e * y(k) * (1 - y(k));
        end
        for i = 1:hidden
            s = 0;
            for k = 1:2
                s = s + d2(k) * W2(k, i);
                W2(k, i) = W2(k, i) + rate * d2(k) * h(i);
            end
            d1(i) = s * h(i) * (1 - h(i));
            for j = 1:8
                W1(i, j) = W1(i, j) + rate * d1(i) * X(j, n);
            end
            b1(i) = b1(i) + rate * d1(i);
        end
        for k = 1:2
            b2(k) = b2(k) + rate * d2(k);
        end
    end
end
fprintf('%.12g\\n', sse);
"""
VECTORIZED_BACKPROPAGATION = """
X = reshape(sin(1:200), 4, 50); T = [X(1, :) .* X(2, :) > 0; X(3, :) > 0] * 1;
W1 = reshape(cos((1:32) .^ 2), 8, 4) / 2; b1 = zeros(8, 1);
W2 = reshape(sin((1:16) .^ 2), 2, 8) / 2; b2 = zeros(2, 1);
rate = 0.1;
for epoch = 1:COUNT
    sse = 0;
    for n = 1:50
        x = X(:, n);
        h = tanh(W1 * x + b1);
        y = 1 ./ (1 + exp(-(W2 * h + b2)));
        e = T(:, n) - y;
        d2 = e .* y .* (1 - y);
        d1 = (W2' * d2) .* (1 - h .^ 2);
        W2 = W2 + rate * d2 * h';
        b2 = b2 + rate * d2;
        W1 = W1 + rate * d1 * x';
        b1 = b1 + rate * d1;
        sse = sse + sum(e .^ 2);
    end
end
fprintf('%.12g\\n', sse);
"""
CELL_BACKPROPAGATION = """
X = reshape(sin(1:200), 4, 50); T = [X(1, :) .* X(2, :) > 0; X(3, :) > 0] * 1;
sizes = [4, 8, 6, 2]; L = numel(sizes) - 1; rate = 0.2;
W = cell(1, L); b = cell(1, L); a = cell(1, L + 1); delta = cell(1, L);
for l = 1:L
    W{l} = reshape(cos((1:sizes(l + 1) * sizes(l)) .^ 2), sizes(l + 1), sizes(l));
    b{l} = zeros(sizes(l + 1), 1);
end
sigmoid = @(z) 1 ./ (1 + exp(-z));
for epoch = 1:COUNT
    sse = 0;
    for n = 1:50
        a{1} = X(:, n);
        for l = 1:L
            a{l + 1} = sigmoid(W{l} * a{l} + b{l});
        end
        e = T(:, n) - a{L + 1};
        delta{L} = e .* a{L + 1} .* (1 - a{L + 1});
        for l = L - 1:-1:1
            delta{l} = (W{l + 1}' * delta{l + 1}) .* a{l + 1} .* (1 - a{l + 1});
        end
        for l = 1:L
            W{l} = W{l} + rate * delta{l} * a{l}';
            b{l} = b{l} + rate * delta{l};
        end
        sse = sse + e' * e;
    end
end
fprintf('%.12g\\n', sse);
"""
ONLINE_CONTROLLER = """
centers = [-1, -0.5, 0, 0.5, 1, 1.5; -1, -0.5, 0, 0.5, 1, 1.5]; width = 1.5;
w = zeros(6, 1); h = zeros(6, 1); gains = [0.1; 0.1; 0.05];
u1 = 0; y1 = 0; e1 = 0; e2 = 0;
for k = 1:COUNT
    time(k) = k * 0.001;
    r(k) = 0.5 * sign(sin(2 * pi * time(k) + 0.1));
    y(k) = (0.8 * y1 + u1) / (1 + y1^2);
    x = [u1; y1];
    for j = 1:6
        h(j) = exp(-norm(x - centers(:, j))^2 / (2 * width^2));
    end
    estimate(k) = w' * h;
    w = w + 0.1 * (y(k) - estimate(k)) * h;
    jacobian(k) = sum(w .* h .* (centers(1, :)' - u1)) / width^2;
    e(k) = r(k) - y(k);
    terms = [e(k) - e1; e(k); e(k) - 2 * e1 + e2];
    gains = min(max(gains + 0.001 * e(k) * jacobian(k) * terms, 0.01), 0.3);
    kp(k) = gains(1);
    u(k) = u1 + gains' * terms;
    if abs(u(k)) > 2
        u(k) = 2 * sign(u(k));
    end
    u1 = u(k); y1 = y(k); e2 = e1; e1 = e(k);
end
fprintf('%.12g\\n', mean(e .^ 2));
"""
PARTICLE_SWARM = """
count = 30; D = 10;
X = 5 * reshape(sin((1:count * D) .^ 2), count, D); V = zeros(count, D);
P = X; costs = zeros(count, 1);
for i = 1:count
    costs(i) = rastrigin(X(i, :));
end
[lowest, index] = min(costs); best = P(index, :);
for generation = 1:COUNT
    for i = 1:count
        V(i, :) = 0.8 * V(i, :) + 1.8 * rand(1, D) .* (P(i, :) - X(i, :)) ...
            + 1.8 * rand(1, D) .* (best - X(i, :));
        V(i, :) = max(min(V(i, :), 2), -2);
        X(i, :) = max(min(X(i, :) + V(i, :), 5), -5);
        cost = rastrigin(X(i, :));
        if cost < costs(i)
            costs(i) = cost; P(i, :) = X(i, :);
        end
        if cost < lowest
            lowest = cost; best = X(i, :);
        end
    end
    history(generation) = lowest;
end
fprintf('%d\\n', numel(history) * (lowest == min(costs)));
"""
RASTRIGIN = """
function cost = rastrigin(x)
cost = 10 * numel(x) + sum(x .^ 2 - 10 * cos(2 * pi * x));
end
"""
SELF_ORGANIZING_MAP = """
X = reshape(mod((1:600) .^ 2 * 0.618, 1), 200, 3);
side = 6; count = side^2;
W = reshape(mod((1:3 * count) .^ 2 * 0.414, 1), count, 3);
rows = mod((0:count - 1)', side); columns = floor((0:count - 1)' / side);
for epoch = 1:COUNT
    rate = 0.5 * exp(-3 * epoch / COUNT); radius = 3 * exp(-2 * epoch / COUNT);
    for n = 1:200
        x = X(n, :);
        [~, winner] = min(sum((W - repmat(x, count, 1)) .^ 2, 2));
        for j = 1:count
            distance = (rows(j) - rows(winner))^2 + (columns(j) - columns(winner))^2;
            if distance <= radius^2
                W(j, :) = W(j, :) + rate * exp(-distance / (2 * radius^2)) * (x - W(j, :));
            end
        end
    end
end
fprintf('%.12g\\n', sum(W(:)));
"""
