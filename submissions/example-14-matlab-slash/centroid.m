% Centroidmetoden (exempelgrupp)
load uspsDigits
T = reshape(testDigits, [], length(testAns));
for k = 0:9
    m = mean(trainDigits(:,:,trainAns==k), 3);
    avstand(k+1,:) = vecnorm(T - m(:));
end
[~, plats] = min(avstand);
gissning = plats - 1;
andelRatt = gissning/testAns'
