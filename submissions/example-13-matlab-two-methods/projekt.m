%% Nearest neighbour (example group)
load uspsDigits
N = length(testAns);
X = reshape(trainDigits, [], length(trainAns));
correct = zeros(1,10); total = zeros(1,10);
for i = 1:N
    t = testDigits(:,:,i);
    [~, j] = min(sum((X - t(:)).^2));
    guess = trainAns(j);
    total(testAns(i)+1) = total(testAns(i)+1) + 1;
    if guess == testAns(i)
        correct(guess+1) = correct(guess+1) + 1;
    end
end
for k = 1:10
    fprintf("Digit %d: Correct %d / %d (%.2f%%)\n", k-1, correct(k), total(k), 100*correct(k)/total(k));
end
clear

%% Centroid
load uspsDigits
for k = 0:9
    m = mean(trainDigits(:,:,trainAns==k), 3);
    M(:,k+1) = m(:);
end
answers = testAns;
for i = 1:length(testAns)
    t = testDigits(:,:,i);
    [~, j] = min(vecnorm(M - t(:)));
    predicted(i) = j - 1;
end
accuracy = mean(predicted' == answers)
plot(predictd)
disp(acuracy)
