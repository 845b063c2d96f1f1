%% rarer elementary functions
x = [0.3 0.8]; y = [1.5 -4];
r1 = [asech(x) acsch(y) acoth(y) asecd(y) acscd(y) acotd(y) secd([60 180]) cscd(30)];
r2 = [sinpi([0.25 3]) cospi([0.5 1]) erfcx(y) expint(x)];
[k, e] = ellipke(x);
%% special matrices
r1 = compan([2 4 -6 8]); r2 = hadamard(4); r3 = invhilb(3); r4 = wilkinson(4);
B = reshape(1:12, 4, 3);
r5 = full(spdiags(B, [-1 0 2], 4, 4)); r6 = full(spdiags(B, [-1 0 2], 4, 5));
r7 = full(spones([0 2; -1 0])); r8 = subspace([1; 0; 0], [1; 1; 0]);
%% decompositions and least squares
A = [4 1 2; 2 5 1; 1 3 7]; X = [1 1; 1 2; 1 4]; y = [1; 3; 4];
r1 = abs(hess(A)); r2 = sort(diag(schur(A + A'))); r3 = svds(A, 2);
r4 = lscov(X, y, [1; 2; 3]); r5 = lscov(X, y, A * A'); r6 = condest(A);
%% Laplacians and many dimensions
U = magic(5) .^ 2; V = reshape(1:24, 2, 3, 4) .^ 2;
r1 = del2(U); r2 = del2(U(1:4, :), 0.5, 2);
r3 = convn(V, ones(2, 2, 2), 'same'); r4 = convn(V, [1 2], 'valid');
r5 = fftn(V); r6 = real(ifftn(r5));
r7 = interpn(V, [1.5 2], [1 2.2], [3.5 9]); r7(isnan(r7)) = -1;
r8 = interp3([0 1 3], [5 6], 1:4, V, [0.5 2], [5.2 6], [1 3.5]);
r9 = interp3(V, 1:0.5:3, [1; 1.5], 2, 'linear');
%% hulls and triangles
x = [0 2 1 2 0 1.2]; y = [0 0 1 3 2 0.4];
[k, a] = convhull(x, y);
t = sortrows(sort(delaunay(x, y), 2));
[n, d] = dsearchn([x' y'], [1 0.9; 3 3]);
%% double integrals and formulas
r1 = round(1e6 * integral2(@(x, y) x .* y .^ 2, 0, 1, 0, @(x) 1 - x));
r2 = round(1e6 * dblquad(@(x, y) x + y, 0, 1, 0, 2));
r3 = vectorize('x^2*y./z');
%% JSON
s = jsondecode('{"a":[[1,2],[3,null]],"b c":[{"k":1},{"k":"x"}],"d":[true,false],"e":[1,"t"],"f":[]}');
t = jsonencode(struct('a', [1 2; 3 4.5], 'b', {{1, 'x', true}}, 'c', NaN, 'd', []));
%% sound files
name = [tempname '.wav'];
audiowrite(name, [0 0.5; -0.25 0.125; -1 0], 8000);
[y, rate] = audioread(name); z = audioread(name, [2 3]);
delete(name); clear name
%% conditioning, polygons and non-negative least squares
r1 = rcond([4 1; 2 3]); r2 = full(spalloc(2, 3, 4)); r3 = issparse(1);
[r4, r5] = lsqnonneg([1 2; 3 4; 5 7], [3; 1; 2]);
[r6, r7] = inpolygon([0.5 1 2 0], [0.5 0.2 2 0], [0 1 1 0], [0 0 1 1]);
%% windows, frequency response and moving dispersion
x = [4 8 6 -1 -2 -3 -1 3 4 5];
r1 = hanning(4, 'periodic'); [r2, r3] = freqz([1 2 1], [1 -0.5], 8);
r4 = movstd(x, 3); r5 = movvar(x, 5); r6 = iqr(x); r7 = moment(x - mean(x), 3);
%% stiff and low-order ODE solvers
o = odeset('RelTol', 1e-7, 'AbsTol', 1e-8); f = @(t, y) [y(2); -y(1)];
[t, y] = ode23(f, [0 0.5 1], [1; 0], o); r1 = round(1e3 * y(end, :));
[t, y] = ode23s(f, [0 1], [1; 0], o); r2 = round(1e3 * y(end, :));
r3 = round(1e3 * fminunc(@(x) (x(1) - 1) ^ 2 + (x(2) + 2) ^ 2, [0 0]));
clear o t y
%% end of file, rewind and directories
f = fopen('a.txt', 'w+'); fprintf(f, 'ab\ncd'); frewind(f);
r1 = double(feof(f)); r2 = fgetl(f); r3 = fgetl(f); r4 = double(feof(f)); fclose(f); clear f
mkdir('d'); r5 = isdir('d'); r6 = rmdir('d'); r7 = isdir('d'); r8 = isdir(tempdir) && isdir(pwd);
r9 = getenv('NNCLONE_UNSET'); r10 = isunix + ispc;
%% single bits, substrings and calendar
r1 = double(bitget(uint8(10), 1:4)); r2 = findstr('abab', 'b'); r3 = findstr('b', 'abab');
r4 = eomday([2023 2024 1900], 2); r5 = eomday(2024, 11:12);
r6 = [numel(clock), numel(date), abs(now - datenum(clock)) < 1e-3, cputime > 0];
%% mixed classes in membership tests and sums
r1 = ismember([2.5 3 300], int8([3 127])); r2 = ismember(uint8(255), 300);
r3 = accumarray([1; 1], uint8(200)); r4 = isfield(struct('a', 1), {'a', 1, 'b'});
%% remaining regexp outputs, merged maps and weekday names
[r1, r2, r3] = regexp('ab ab', 'a(b)', 'match', 'tokens');
r4 = values([containers.Map({'a', 'b'}, [1 2]); containers.Map('c', 3)]);
[r5, r6] = weekday([738000; 738001]); [~, r7] = weekday(738000, 'long');
r8 = arrayfun(@(k) datestr(738000.75, k), [3 5:8 11 12 14 16 19:22 25 28], 'UniformOutput', false);
%% array-valued and complex integrals, and an ODE solution struct
r1 = round(1e6 * integral(@(x) [x x ^ 2], 0, 1, 'ArrayValued', true));
r2 = round(1e6 * integral(@(x) exp(1i * x), 0, 1));
s = ode45(@(t, y) -y, [0 1], [1; 2]); r4 = round(100 * s.y(:, end)); r5 = [s.x(end) size(s.x, 1)]; clear s
%% two-dimensional splines on an uneven grid
r1 = interp2([0 1 3 4 7], [1 2 4 5]', mod((1:4)' * (3:7) .^ 2, 11), [0.5 2 6], [1.5; 4.2], 'spline');
%% textscan in blocks longer than a chunk
f = fopen('a.txt', 'w+'); fprintf(f, '%d,%d\n', 1:600); frewind(f);
a = textscan(f, '%f %f', 120, 'Delimiter', ','); b = textscan(f, '%f %f', 2, 'Delimiter', ',');
r1 = [sum(a{2}) b{1}']; fclose(f); clear a b f
%% timers and random draws within their ranges
t = tic; r1 = toc(t) >= 0; clear t
r2 = sort(randperm(4)); r3 = randi([7 7], 2, 3); r4 = ceil(rand(2)); r5 = size(randn(2, 0, 3));
r6 = strcmp(fullfile('a', 'b'), ['a' filesep 'b']);
%% backward differentiation formulas
[t, y] = ode15s(@(t, y) -y, [0 1], 1, odeset('RelTol', 1e-6, 'AbsTol', 1e-8));
r1 = round(1e3 * y(end)); clear t y
