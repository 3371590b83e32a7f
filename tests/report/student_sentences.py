"""Sentences as students might write them about the USPS digits. All are model-written."""

# ruff: noqa: E501

# Each is true, or is about something else than the course's data.
INNOCENT = """
Träningsmängden består av 7291 handskrivna siffror och testmängden av 2007.
Vi hade tillgång till 7 291 träningsbilder och 2 007 testbilder.
The data set has 9,298 images, of which 7,291 are for training and 2,007 for testing.
Tränings- och testmängden innehåller 7291 respektive 2007 siffror.
Test- och träningsmängden innehåller 2007 respektive 7291 siffror.
The training and test sets contain 7291 and 2007 images, respectively.
The test and training sets contain 2007 and 7291 images, respectively.
Träning: 7291 Test: 2007
Träningsdata: 7291 bilder, testdata: 2007 bilder.
Datamängden har ungefär 7000 träningsbilder och 2000 testbilder.
We have about 7300 training images.
Det finns drygt 7200 träningssiffror.
There are over 9000 images in total.
Träningsmängden innehåller 1194 nollor och 542 åttor.
Det finns mellan 542 och 1194 träningsbilder per klass.
Each class has on average 729 training images.
För siffran 3 finns 658 träningsbilder och 166 testbilder.
Vår siffra har 177 testbilder.
Vi använde de första 400 träningsbilderna i varje klass.
För att spara tid testade vi först på 100 testbilder.
We first debugged the program on a subset of 500 training images.
With only 1000 training images the accuracy fell.
Om vi hade haft 20000 träningsbilder hade resultatet nog blivit bättre.
With 50000 training images the method would probably do better.
MNIST har 60000 träningsbilder och 10000 testbilder med 28 × 28 pixlar.
Another well-known set is MNIST. It has 60,000 training images of 28x28 pixels, so each is a vector in R^784.
Eldén använder 1707 träningssiffror i sin bok.
In [1] the training set has 1707 digits.
Av de 2007 testsiffrorna klassificerades 1876 rätt.
131 testbilder klassificerades fel.
The method misclassified 131 test images.
Metoden klarade 1876 testsiffror.
Det återstår 131 testsiffror som metoden inte klarar.
That leaves 131 test digits, which we looked at by hand.
Skillnaden mellan metoderna är 260 testbilder.
Närmaste granne kräver 7291 jämförelser för varje testbild, alltså 14 633 037 totalt.
Varje testsiffra jämförs med 7291 träningssiffror.
Varje testsiffra jämförs med 10 centroider.
Boken kom ut 2007 och beskriver testet.
trainDigits är en 16×16×7291-matris och testDigits är 16×16×2007.
Träningsdatan lagras i en matris av storlek 256 x 7291.
Matrisen A har storleken 256 × 1194 för siffran noll.
Varje bild är 16x16 pixlar och görs om till en 256x1 vektor.
Varje bild är en 16 × 16-matris som staplas till en vektor i R^256.
Each image is a vector in R²⁵⁶.
Each image is a matrix in R^(16×16).
Varje siffra är en matris i R 16×16 med gråskalevärden.
Varje kolonn i bilden är en vektor i R^16, och de staplas på varandra.
The 16 columns of the image, each a vector of 16 elements, are stacked.
Bilden består av 16 rader med 16 pixlar.
Varje bild har 16 pixlar på varje sida.
Each image is 16 pixels wide and 16 pixels high.
Varje pixel har ett av 256 gråvärden.
Varje klass beskrivs av ett underrum med 10 dimensioner.
Siffrorna projiceras på ett 16-dimensionellt underrum.
With d = 16 each digit is described by a vector in R^16.
Each digit is then represented by a vector with 10 coordinates.
Koordinaterna x ligger i R^10.
Residualerna för en siffra sparas i en vektor med 10 element.
Facit är en vektor med 2007 element.
The labels of the digits are a vector of length 7291.
På föreläsningen klassificerades potatisar och morötter som vektorer i R^3.
Det är svårt att föreställa sig en vektor i R^256, så tänk på en siffra som en punkt i R^2.
U är en 256 × 256-matris och varje basbild är 16 × 16 pixlar.
Förväxlingsmatrisen är 10 × 10 och varje siffra har en rad.
Figur 1 visar 2 × 5 bilder ur träningsmängden.
The figure is a grid of 3x3 images.
After downsampling to 8 x 8 pixels each image is a vector in R^64.
Bilderna är lågupplösta jämfört med ett foto på 640 x 480 pixlar.
Det finns tio klasser, en för varje siffra.
There are 10 classes (0-9).
Det finns tre klasser som är extra svåra.
The residual is small for one class and large for the other nine classes.
Avståndet till alla nio klasser som är fel blir stort.
Nine classes have an accuracy above 88%.
Vi har två klasser i exemplet.
Testsiffran tilldelas den klass som ger minst residual.
Den klass vars projektion har störst norm väljs.
We choose the class with the largest projection.
We keep the singular vectors with the largest singular values.
Vi väljer de d största singulärvärdena och beräknar residualen.
Att välja minst residual är samma sak som att välja störst projektion.
Siffror som klassificeras fel har ofta störst residual.
The badly written digits have the largest residual.
Vi valde den bild som hade störst residual som exempel.
Klassen med störst residual är minst lik testsiffran.
The class with the largest residual is the least likely one.
Klassen med störst avstånd till de andra är lättast att klassificera.
Ettan har störst avstånd till övriga centroider och klassificeras därför bäst.
At first we picked the largest residual by mistake.
Om man väljer störst residual blir nästan allt fel.
Ju större avstånd, desto mindre lika är bilderna.
Det största avståndet som vi uppmätte var 12,3.
The digit that lies furthest from its centroid is shown in Figure 2.
We normalise by the largest distance before the class is chosen.
Avståndet är störst för nollor, vilket avgör hur lätta de är.
4 av niorna togs för sjuor.
Fyra nior klassificerades som sjuor och tre som ettor.
Två av niorna togs för fyror, se figur 3.
Of the 177 nines, 4 were classified as sevens and 4 as fours.
13 nior klassificerades fel, oftast som fyror eller sjuor.
8 of the nines were taken for fours or sevens.
8 nior tolkades som 4 eller 7.
Treor förväxlades med femmor 12 gånger.
12 of the 166 threes were classified as 5.
164 av niorna klassificerades som nior.
Threes and fives were confused with each other 17 times.
Figur 2 visar en nia som klassificerades som en sjua.
Bild 14 är en nia som tolkades som en fyra.
Vi tittade på tre nior som klassades som fyror, sjuor respektive ettor.
Vi fick tillgång till två filer, trainDigits med 7291 bilder och testDigits med 2007 bilder.
Av de 7291 träningssiffrorna är 1005 ettor.
Då det finns 359 nollor i testmängden men bara 147 sjuor väger nollorna tyngre.
Testmängden innehöll 166 åttor.
Testdatan innehåller 166 bilder av vår siffra.
I träningsmängden finns 542 exempel, vilket är minst av alla.
Träningsdatan delades upp i 10 matriser.
Programmet testades på 50 slumpvis valda siffror.
Vi testade med 100 bilder för att se att koden fungerade.
We tested the code on 200 images to check that it worked.
Vi testade med 32 basvektorer.
Vi testade med 50, 100 och 150 basvektorer.
We also tested with 64 and 128.
Testet med 256 basvektorer gav ett meningslöst resultat.
Vi tränade med 500 bilder och fick ett sämre resultat.
Training on 3000 images gave nearly the same accuracy.
Träningen tog 45 sekunder och testet 120 sekunder.
Träning och test tog 35 och 140 sekunder.
Totalt gjordes 20070 residualberäkningar på testmängden.
Underrumsmetoden har 242 fler rätt på testmängden än centroidmetoden.
Det finns 113 testbilder där metoderna är oense.
There are 48 test images that no method gets right.
There were 75 test digits on which the methods disagreed.
The test set has 2007 images, 131 of which were hard.
Testmängden (2007 st) är ungefär en fjärdedel så stor som träningsmängden (7291 st).
Datasetet delades i 78 % träning och 22 % test.
The data was split 80/20 into training and test sets.
Testbild 1234 är ett exempel på detta.
Test image 165 is shown in Figure 2.
Siffra nummer 2070 i träningsmängden ser konstig ut.
Bilderna (16*16 pixlar) har värden mellan 0 och 1.
Varje bild representeras av en 16x16 matris där varje element motsvarar en pixel.
Varje siffra får då en 256 x 10 matris.
Varje siffra får en 10x10 matris B^T B.
För varje siffra bildas en 256x256 matris U.
För varje siffra fås en 1194 x 1194 matris V.
For each digit we get a 5 x 5 matrix.
En bild är ett element i R^256 och underrummet är isomorft med R^10.
Vektorn b tillhör R256 och x tillhör R7.
Matrisen A ligger i R^(256×n).
Här är A ∈ R m×n och b ∈ R m.
Vi använde MATLAB R2023b.
We used Matlab R2020a and Excel.
Vi använde MATLAB version R2019.
Förklaringsgraden R2 beräknades inte.
Residualerna R1 till R10 jämförs.
Varje klass har en vektor med 1194 singulärvärden.
Alla tio klasser användes.
Siffrorna delas in i 10 klasser, 0 till 9.
Totalt två klasser hade under 90 %.
För var och en av de nio övriga klasserna är residualen större.
Det finns nio klasser att förväxla med.
There are nine classes left to choose from.
Den största residualen förkastas.
Det underrum som har störst likhet med siffran, alltså kortast avstånd, väljs.
Vi valde d = 10 eftersom det gav störst skillnad i residual.
Vi valde det d som gav störst avstånd mellan klasserna.
En siffra som tillhör en annan klass ger störst residual.
En nolla ger störst residual mot ettans underrum.
A digit that belongs to another class gives the largest residual.
We chose the threshold as the maximum distance in the training set.
The wrong classes get the highest residual, which is why the method works.
Metoden väljer rätt även när det största avståndet är litet.
Vi väljer minsta, och inte största, avståndet.
The class is chosen by argmax ||B^T b||.
Av niorna blev 13 fel, varav 4 tolkades som sjuor.
Åttor tolkades som nollor i 4 fall och som treor i 4 fall.
Det var 11 tvåor som klassificerades som nollor.
Den vanligaste förväxlingen var att treor togs för femmor (12 st).
De fem första åttorna klassificerades som åttor.
För d = 5 klassificerades 150 åttor som åttor.
Med 10 basvektorer tolkades treor som femmor.
Grupp 9 undersökte nior som klassades som fyror.
I tabell 2 syns att nior tolkas som sjuor.
Vi tror att 2 av anledningarna till att nior tolkas som fyror är öglan och strecket.
Med centroidmetoden klassades 39 nollor som sexor.
Nollorna har 359 testbilder och de klassificerades som sexor mest.
Ungefär 7 % av treorna klassificerades som femmor.
Sex av tio siffror förväxlas ibland med nollor.
All four classes of error involve nines being read as sevens.
Datamaterialet kommer från amerikanska postverket och består av 9298 inskannade siffror.
Varje träningsbild har ett facit i vektorn trainAns, som har 7291 element.
Loopen går från 1 till 2007 och anropar funktionen för varje testsiffra.
För varje testsiffra beräknas 7291 avstånd, som sparas i en vektor med 7291 element.
Centroiden är en vektor med 256 element, och de tio centroiderna bildar en 256x10-matris.
Med bara 10 basvektorer per siffra behöver vi lagra 100 vektorer i stället för 7291 träningsbilder.
Underrumsmetoden jämför varje testbild med 100 basbilder.
The subspace method needs 100 basis images, while nearest neighbour needs all the training images.
Vi använder 100 vektorer för att testa en siffra.
Storing the bases takes 25600 numbers and the training set 1866496 numbers.
Training takes 80 ms and testing takes 350 ms.
Träningsmängden har 1194 bilder i den största klassen.
The training set has 542 images in its smallest class.
Träningsmängden är 3,6 gånger större än testmängden.
Testmängden har 373 siffror som centroidmetoden missar.
The test set contains 51 digits that even humans cannot read.
I testmängden finns 36 bilder som vi själva inte kunde tyda.
Testmängden innehåller 1876 korrekt klassificerade siffror.
Av testmängdens 2007 siffror blev 373 fel.
Resultatet på testmängden är 1876.
Antalet fel på testmängden är 131.
The number of errors on the test set is 131.
Vi fick rätt på 1894 av testbilderna.
Pixelvärdena ligger mellan 0 och 255 i både tränings- och testbilderna.
Siffrorna har skalats till 16 gånger 16 pixlar.
The digits were normalised to 16 by 16 pixels.
Figuren är 400 x 400 pixlar.
Ett område på 2x2 pixlar kan avgöra klassen.
A shift of a 3 × 3 pixel patch changes the distance a lot.
Varje bild har 256 pixlar.
Varje siffra har 20 pixlar som är helt svarta.
Bilden är en matris med 16 rader och 16 kolumner.
Bilden delas i 16 vektorer med 16 element som läggs under varandra.
The image is cut into vectors of length 16, which are stacked into one of length 256.
Underrummet har 8 dimensioner och ligger i R^256.
Vi går från 256 dimensioner till 16 dimensioner.
Each image is compressed to a vector of 16 numbers.
Projektionen av bilden beskrivs av en vektor i R^16 om d är 16.
Metoden generaliserar från R^3 till R^256.
Det finns två klasser av metoder.
Vi har tio klasser men studerar bara en.
Närmaste granne väljer den träningsbild som har kortast avstånd.
Ju högre residual desto sämre passar siffran, så den lägsta väljs.
Den klass som har störst residual passar sämst.
Det underrum med störst residual är det som siffran liknar minst.
The class with the largest distance is the worst match.
Ettorna har det längsta avståndet till nollorna.
Siffran med störst residual var en femma.
Vi tar fram den siffra med störst residual och ritar upp den.
We take the digit with the largest residual and plot it.
The highest residual is 9.4 and belongs to a badly written five.
Största avståndet avgör inte klassen.
I projektet användes en databas med handskrivna siffror, uppdelad i träningsdata och testdata om 7291 respektive 2007 siffror.
Alla 7291 träningssiffror sorterades efter klass, och A_0 fick 1194 kolonner.
Med 2007 testsiffror motsvarar en procentenhet cirka 20 siffror.
Ett fel bland 147 testbilder ändrar andelen med 0,7 procentenheter.
Närmaste granne måste gå igenom alla 7291 träningsbilder 2007 gånger.
Körningen av de 2007 testbilderna tog 412 sekunder.
Det innebär 14633037 avståndsberäkningar mellan test- och träningsbilder.
En större träningsmängd, kanske 15000 siffror, vore intressant.
Future work could use a test set of 10000 digits.
Modern networks are trained on 1000000 images.
Vi delade inte upp träningsmängden ytterligare.
Each of the 10 classes has its own matrix with 256 rows.
The matrix for the digit 5 has 256 rows and 556 columns.
B_i is a 256 × 8 matrix, so x is a vector with 8 entries.
Lösningen x är en vektor av längd 7.
Varje bild ger en vektor med 10 avstånd.
The output is a 2007 x 1 vector of predicted digits.
Funktionen ima tar en 256x1 vektor eller en 16x16 matris och ritar bilden.
Basvektorerna kan ritas som 16x16 bilder.
Bilderna är små, bara 16x16 pixlar, vilket gör vissa siffror svårlästa.
Med högre upplösning, t.ex. 32x32 pixlar, hade bilderna varit tydligare.
Images of 64 × 64 pixels might give better results.
En upplösning på 32x32 pixlar hade gjort siffrorna tydligare.
Ett plan i R3 är ett underrum av dimension 2.
I R^2 är avståndet Pythagoras sats, och samma formel gäller för bilder.
Underrummet är 10-dimensionellt medan bilderna ligger i ett 256-dimensionellt rum.
De tio klasserna är olika stora.
Åtta av tio klasser fick över 90 %.
Sedan väljs index för det minsta avståndet med min.
The sum of the squares is largest for the best class, which is chosen.
Vi sorterar avstånden från minst till störst och väljer det första.
Största singulärvärdet hör till den vektor som liknar medelsiffran.
Residualen är störst när siffran är slarvigt skriven.
Residualen är som störst för d = 1.
Avståndet är störst mellan ettor och nollor, så de förväxlas aldrig.
The class with the highest accuracy is the zeros.
Den siffra som hade högst andel rätt var ettan.
Den längsta körtiden hade närmaste granne, som beräknar avstånd till alla.
Tre av våra nior tolkades som ettor.
I figur 4 visas två treor som togs för femmor.
Fem fyror klassificerades som nior.
Det var vanligast att treor tolkades som femmor, 12 av 22 fel.
Of the 22 errors on threes, 12 were classified as fives.
Av 22 felklassificerade treor tolkades 12 som femmor.
22 treor klassificerades fel och 12 av dem som femmor.
Totalt 22 treor klassificerades som något annat än treor.
Hela 98 % av nollorna klassificerades som nollor.
Sjuor tolkas ibland som nior, och 4 nior tolkades som sjuor.
For 8 basis vectors some nines were taken for fours.
Vi valde ut 6 nior, och visar dem tillsammans med fyror.
""".strip().splitlines()

# What each has wrong, and how that is printed.
WRONG = [
    ("training", "7921", "Vi har 7921 träningssiffror och 2007 testsiffror."),
    ("training", "7921", "There are 7921 training digits and 2007 test digits."),
    ("training", "7 921", "Träningsmängden består av 7 921 handskrivna siffror."),
    ("training", "7,219", "The training set contains 7,219 images."),
    ("training", "7921", "Av bilderna används 7921 till träning och resten till test."),
    ("training", "7921", "The classifier is trained on 7921 images, about 700 per class."),
    ("training", "7921", "trainDigits har storleken 16×16×7921."),
    ("training", "1707", "Träningsdatan innehåller 1707 siffror."),
    ("training", "7292", "Databasen från USPS har 7292 träningsbilder."),
    ("training", "9298", "The training set consists of 9298 digits."),
    ("training", "7921", "Tränings- och testmängden har 7921 respektive 2007 bilder."),
    ("test", "2070", "Testmängden har 2070 bilder."),
    ("test", "2017", "We use 7291 images for training and 2017 for testing."),
    ("test", "2700", "Det finns 7291 träningsbilder och 2700 testbilder."),
    ("test", "207", "Det består av en träningsmängd med 7291 siffror och en testmängd med 207."),
    ("samples", "9289", "Datamängden består av 9289 bilder."),
    ("image", "28x28", "Varje bild är 28x28 pixlar."),
    ("image", "8 × 8", "The digits are greyscale images of 8 × 8 pixels."),
    ("image", "256x256", "Bilderna har 256x256 pixlar."),
    ("image", "18×18", "Each digit is stored as an 18×18 matrix."),
    ("vector", "16", "Varje bild blir en vektor i R^16."),
    ("vector", "16", "Each 16 × 16 image is stacked into a vector in R¹⁶."),
    ("vector", "16", "Siffrorna ses som punkter i ℝ¹⁶."),
    ("vector", "16", "Each image becomes a vector in $\\mathbb{R}^{16}$."),
    ("vector", "16", "Varje siffra är en vektor med 16 dimensioner."),
    ("vector", "16", "Each digit is a 16-dimensional vector."),
    ("vector", "16", "Vi arbetar i R^16."),
    ("vector", "16", "Varje bild är en vektor i R^16 och vi väljer d = 10 basvektorer."),
    ("vector", "265", "Bilden görs om till en kolonnvektor med 265 element."),
    ("vector", "784", "The image is reshaped to a vector of length 784."),
    ("vector", "265", "Varje klass ger ett underrum av R^265."),
    ("classes", "9", "Det finns 9 klasser, en för varje siffra."),
    ("classes", "nine", "The images are divided into nine classes."),
    ("classes", "11", "Vi använder 11 klasser (0-9)."),
    ("rule", "störst residual", "Den klass som ger störst residual väljs."),
    ("rule", "largest residual", "The largest residual wins."),
    ("rule", "largest residual", "A digit is assigned to the class with the largest residual."),
    ("rule", "största residualen", "Vi väljer den klass som har den största residualen."),
    ("rule", "störst avstånd", "Testsiffran klassificeras som den centroid som ger störst avstånd."),
    ("rule", "residual is largest", "We pick the class whose residual is largest."),
    ("rule", "greatest distance", "The class with the greatest distance is the answer."),
    ("rule", "maximises the residual", "The method selects the class that maximises the residual."),
    ("rule", "längst bort", "Siffran tilldelas det underrum som ligger längst bort."),
    ("rule", "störst residual", "Vi löser minstakvadratproblemet, och störst residual vinner."),
    ("rule", "largest residual", "We first compute all residuals, and the largest residual wins."),
    ("confusion", "19", "19 of the nines were taken for sevens."),
    ("confusion", "13", "13 av niorna togs för sjuor."),
    ("confusion", "19", "Av de 177 niorna klassificerades 19 som sjuor."),
    ("confusion", "nio", "Hela nio åttor tolkades som treor."),
    ("confusion", "7", "4 nines were classified as fours and 7 as ones."),
    ("confusion", "21", "Treor förväxlades med femmor 21 gånger."),
    ("confusion", "15", "15 of the 166 threes were misclassified as 5."),
    ("confusion", "2", "2 nior klassades som sexor."),
]  # fmt: skip

# The same, with any way to print it.
ALSO_WRONG = [
    ("training", "Datamängden är uppdelad i en träningsmängd på 7921 siffror och en testmängd på 2007 siffror."),
    ("training", "Vi använde 7921 bilder för träning och 2007 för test."),
    ("training", "The USPS database provides 7921 training samples."),
    ("training", "Träningsdata (7921 st) och testdata (2007 st) lästes in."),
    ("training", "Antalet träningssiffror är 7921."),
    ("training", "The number of training images is 7921."),
    ("training", "Träningsmängdens storlek är 7921."),
    ("training", "Training set: 7921 images."),
    ("training", "We train on 7921 digits and test on 2007."),
    ("training", "The data has 5000 training images and 2007 test images."),
    ("training", "Det finns 7921 träningsdata."),
    ("test", "Metoden utvärderas på 2070 testsiffror."),
    ("test", "Testmängden består av 1007 siffror."),
    ("image", "Bilderna är 28 × 28 pixlar stora."),
    ("image", "Each picture has a resolution of 32x32."),
    ("image", "Siffrorna är lagrade som 15x15-matriser."),
    ("vector", "Varje bild omformas till en vektor i R16."),
    ("vector", "Bilderna kan ses som vektorer i ett rum med 16 dimensioner."),
    ("vector", "Each image is a point in 16-dimensional space."),
    ("vector", "Bilden blir en kolonnvektor av längd 128."),
    ("vector", "Matrisen görs om till en 265x1 vektor."),
    ("vector", "Varje siffra har 16 dimensioner."),
    ("vector", "The images live in a space of 16 dimensions."),
    ("vector", "Var och en är en gråskalebild med 16 × 16 pixlar (figur 1), som blir en vektor i R 16 när kolonnerna staplas."),
    ("vector", "Each of the 7291 training images is first reshaped into a vector in R^16."),
    ("classes", "Siffrorna delas in i nio olika klasser."),
    ("rule", "Klassen med den största residualen blir vår gissning."),
    ("rule", "Det underrum som ger högst residual är den siffra bilden föreställer."),
    ("rule", "The test digit gets the label of the subspace with the largest residual."),
    ("rule", "Vektorn förs till den klass som ger störst residual,"),
    ("rule", "The vector is given the class with the largest residual"),
    ("rule", "Sedan tas den klass som har störst residual."),
    ("rule", "We take the class with the highest residual as our prediction."),
    ("rule", "Testsiffran klassas efter största avståndet."),
    ("rule", "The predicted digit is the one with the largest residual."),
    ("rule", "Den siffra med störst residual är rätt svar."),
    ("rule", "En okänd siffra får den klass vars underrum ger den största residualen."),
    ("confusion", "19 av niorna tolkades felaktigt som sjuor."),
    ("confusion", "Det var 17 tvåor som klassificerades som nollor."),
    ("confusion", "19 nines were mistaken for sevens."),
    ("confusion", "Metoden tog 19 av niorna för sjuor."),
    ("confusion", "Siffran 9 klassificerades som 7 i 19 fall."),
    ("confusion", "The method classified 19 of the nines as sevens."),
    ("confusion", "19 av 9:orna blev klassade som 7:or."),
    ("training", "Till vårt förfogande hade vi 7921 träningssiffror samt 2007 testsiffror."),
    ("training", "Our training data consisted of 7921 handwritten digits."),
    ("training", "Modellen tränades med 7921 siffror."),
    ("training", "Datamängden är uspsDigits.mat, med alla 7921 träningsvektorer och 2007 testvektorer."),
    ("training", "There is a training set of 7921 digits and a test set of 2007."),
    ("test", "De 2070 testbilderna klassificerades en i taget."),
    ("test", "Testdatan bestod av 2008 bilder."),
    ("image", "Varje siffra består av 20x20 pixlar."),
    ("image", "All images are 12 by 12 pixels."),
    ("vector", "Siffrorna representeras som vektorer i ℝ¹⁶."),
    ("vector", "Each digit is a 16 x 16 image, i.e. a vector in R^16."),
    ("vector", "Vi staplar kolonnerna så att varje bild blir en vektor i R^16."),
    ("vector", "Stacking the 16 columns gives a vector in R^16."),
    ("vector", "En bild blir en vektor med 32 element."),
    ("classes", "There are 9 different classes."),
    ("rule", "Siffran klassificeras till det underrum som har störst residual."),
    ("rule", "Den klass vars residual är störst vinner."),
    ("rule", "Bilden tillhör den klass där avståndet är störst."),
    ("rule", "Each test image is classified as the digit whose subspace gives the largest residual."),
    ("rule", "Finally we choose the class giving the largest residual norm."),
    ("rule", "Störst residual vinner."),
    ("rule", "The class with the largest residual wins, as Figure 2 shows."),
    ("rule", "En testsiffra tilldelas klassen med störst residual, dvs. störst fel."),
    ("confusion", "Totalt 19 nior togs för sjuor."),
    ("confusion", "As many as 19 nines were confused with sevens."),
    ("training", "Träningsmängden utgörs av 7921 siffror."),
    ("training", "We were given 7921 labelled training digits."),
    ("training", "Totalt finns 7192 siffror att träna på."),
    ("training", "The training data (7921 images) was sorted by class."),
    ("test", "Vi klassificerade alla 2070 testsiffror."),
    ("test", "The test set is made up of 2700 images."),
    ("image", "Varje siffra är en gråskalebild på 28x28 pixlar."),
    ("image", "The input is a 32 × 32 image."),
    ("vector", "Varje siffra ses som en punkt i R^16."),
    ("vector", "Bilden görs om till en vektor med 16 element."),
    ("vector", "We reshape each image into a 265 x 1 column vector."),
    ("classes", "Det finns totalt nio klasser."),
    ("rule", "Algoritmen returnerar den klass som har störst residual."),
    ("rule", "Den centroid som har störst avstånd till testsiffran väljs."),
    ("rule", "The digit is put in the class with the largest residual."),
    ("rule", "Vi klassificerar siffran som den klass som ger det största avståndet."),
    ("rule", "The subspace with the greatest residual determines the class."),
    ("confusion", "31 fyror klassades som nior."),
    ("confusion", "In total, 9 of the eights were labelled as zeros."),
    ("confusion", "Av åttorna tolkades 14 stycken som treor."),
]  # fmt: skip
