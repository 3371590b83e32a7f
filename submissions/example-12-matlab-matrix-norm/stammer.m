function ok = stammer(bild, medel, svar)
for k = 1:10
    avst(k) = norm(bild - medel(:,:,k));
end
[~, index] = min(avst);
if index-1 == svar, ok = true; else ok = false; end
