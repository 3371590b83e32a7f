% första försöket
load uspsDigits
for s = 0:9
    A = reshape(trainDigits(:,:,trainAns==s), [], sum(trainAns==s));
    [U,S,V] = svd(A);
    B = U(:,2:9);
    T = reshape(testDigits, [], length(testAns));
    r(s+1,:) = vecnorm(T - B*B'*T);
end
[m,gissning] = min(r);
gissning = gissning-1;
