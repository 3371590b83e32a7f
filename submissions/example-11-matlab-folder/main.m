%% Underrumsmetoden (exempelgrupp)
clear all; close all; clc
load('C:\Users\exempel\Documents\MATLAB\uspsDigits.mat')
d = 8;
n = size(testDigits,3);
figure(1), ima(trainDigits(:,:,1)); title("Första siffran")

%% Träning
for s = 0:9
    A = reshape(trainDigits(:,:,trainAns==s), [], sum(trainAns==s,"all"));
    [U,S,V] = svd(A);
    baser{s+1} = U(:,1:d);
end

%% Test
resultat = zeros(n,2);
for i = 1:n
    resultat(i,1) = testAns(i);
    resultat(i,2) = klassa(testDigits(:,:,i), baser);
end
procent = 100*sum(resultat(:,1)==resultat(:,2))/n;
disp("Andel rätt: " + round(procent,2) + "%")
C = confusionmat(resultat(:,1), resultat(:,2));
b = bar(categorical(["0","1","2","3","4","5","6","7","8","9"]), diag(C)./sum(C,2));
b.FaceColor = 'flat'; ytickformat('percentage')

function siffra = klassa(bild, baser)
    b = bild(:);
    for k = 1:10
        r(k) = norm(b - baser{k}*(baser{k}'*b));
    end
    [~,plats] = mink(r,1);
    siffra = plats-1;
end
