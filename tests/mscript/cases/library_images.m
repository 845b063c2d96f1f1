%% class conversion
I = uint8([0 17 128; 200 254 255]); D = [0 0.3 0.5; 0.71 1 1.2];
r1 = im2single(I); r2 = im2uint16(I); r3 = im2uint8(D); r4 = im2uint8(uint16([0 128 129 65535]));
r5 = im2uint16(D); r6 = mat2gray(magic(3)); r7 = mat2gray(D, [0.2 0.9]); r8 = im2bw(I, 0.4);
r9 = imcomplement(I); r10 = imcomplement(D); r11 = imcomplement(I > 100);
[r12, map] = gray2ind(I, 8); r13 = ind2gray(r12, map);
%% image arithmetic
A = uint8([10 200; 255 3]); B = uint8([20 100; 2 2]);
r1 = imadd(A, B); r2 = imsubtract(A, B); r3 = immultiply(A, B); r4 = imdivide(A, B);
r5 = imabsdiff(A, B); r6 = immse(A, B); r7 = imadd(A, 50);
r8 = [mean2(A) std2(A) corr2(A, B)];
%% histograms and contrast
I = uint8(mod((1:12)' * (1:15) * 7, 151) + 40);
[r1, r2] = imhist(I); r3 = graythresh(I); r4 = entropy(I);
r5 = stretchlim(I); r6 = imadjust(I); r7 = imadjust(I, [0.1 0.9], [1 0], 2);
%% filter kernels
r1 = fspecial('average', [2 3]); r2 = fspecial('gaussian', 5, 1.2); r3 = fspecial('laplacian');
r4 = fspecial('sobel'); r5 = fspecial('prewitt');
%% filtering and padding
A = magic(5); K = [1 2 0; -1 3 5];
r1 = imfilter(A, K); r2 = imfilter(A, K, 'replicate', 'conv'); r3 = imfilter(A, K, 'symmetric');
r4 = imfilter(uint8(A), K, 'circular'); r5 = imfilter(A, K, 7); r6 = medfilt2(A);
r7 = imfilter(A, magic(3), 'full'); r13 = imfilter(A, magic(3), 'full', 'conv');
r8 = padarray(K, [1 2]); r9 = padarray(K, [2 1], 9, 'pre'); r10 = padarray(K, [3 1], 'symmetric');
r11 = padarray(K, 1, 'circular', 'post'); r12 = padarray(K, [0 2], 'replicate');
%% morphology
B = mod((1:8)' * (1:9), 7) > 1; G = uint8(magic(6)); S = [1 1 0; 0 1 0; 0 1 1];
r1 = imdilate(~B, S); r2 = imerode(B, S); r3 = imopen(G, ones(3)); r4 = imclose(G, ones(3));
r5 = imdilate(G, strel('diamond', 1)); r6 = imerode(G, strel('disk', 2, 0));
r7 = imtophat(G, ones(3)); r8 = imbothat(G, ones(3)); r9 = imdilate(G, ones(2)); r10 = imerode(G, ones(2));
r11 = bwmorph(B, 'remove'); r12 = bwmorph(B, 'majority'); r13 = bwmorph(~B, 'clean');
%% connected components
B = logical([1 1 0 0 0 1; 0 0 0 0 1 0; 0 1 1 1 0 0; 0 1 0 1 0 1; 0 1 1 1 0 1; 0 0 0 0 0 0]);
[r1, r2] = bwlabel(B); r3 = bwlabel(B, 4); r4 = bwareaopen(B, 3); r5 = imfill(B, 'holes');
r6 = bwperim(r5); r7 = bwperim(r5, 8); r8 = bweuler(B); r9 = imclearborder(B, 4);
r10 = cellfun(@sort, getfield(bwconncomp(B, 4), 'PixelIdxList'), 'UniformOutput', false);
r11 = regionprops(B, 'Area', 'Centroid', 'BoundingBox');
%% geometric transforms
A = magic(4);
r1 = imrotate(A, 90); r2 = imrotate(A(1:3, :), -180); r3 = imcrop(A, [2 1 1 2]);
r4 = imresize(A, 2, 'nearest'); r5 = imresize(A, [6 5], 'bilinear'); r6 = imresize(A, 0.5);
r7 = imresize(A, [7 NaN]);
%% blocks
A = reshape(1:20, 4, 5);
r1 = im2col(A, [2 3]); r2 = im2col(A, [3 2], 'distinct');
r3 = col2im(r2, [3 2], [4 5], 'distinct'); r4 = col2im(sum(r1), [2 3], [4 5], 'sliding');
r5 = im2col(7, [1 1]);
%% zero noise and image metadata
A = uint8(magic(4) * 9);
r1 = imnoise(A, 'gaussian', 0, 0); r2 = imnoise(A, 'salt & pepper', 0);
imwrite(A(1:3, :), 'a.png');
r3 = cellfun(@(name) getfield(imfinfo('a.png'), name), {'Width', 'Height', 'ColorType', 'BitDepth'}, 'UniformOutput', false);
