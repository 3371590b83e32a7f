"""Sentences as students might write them about the USPS digits. All are model-written."""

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
]
