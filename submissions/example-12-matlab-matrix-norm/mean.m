% Centroidmetoden (exempelgrupp)
load uspsDigits.mat
for k = 0:9
    medel(:,:,k+1) = sum(trainDigits(:,:,trainAns==k),3)/sum(trainAns==k);
    subplot(2,5,k+1); ima(medel(:,:,k+1))
end
antal = 0;
for i = 1:length(testAns)
    if stammer(testDigits(:,:,i), medel, testAns(i))
        antal = antal + 1;
    end
end
fprintf('%.3f%% Korrekta\n', 100*antal/length(testAns))
