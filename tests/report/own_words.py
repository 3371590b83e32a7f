"""Results, rules and headings about the USPS digits, in words of one's own. All model-written."""

# ruff: noqa: E501

BOTH = "## Method\n\nWe use nearest neighbour and the centroid method.\n\n## Results\n\n"
SUBSPACE = "## Method\n\nWe chose d = 10 for the subspace method.\n\n## Results\n\n"

# No number in these is a result.
NO_RESULTS = """
Testbild 1148 lutar kraftigt och blev därför fel.
Nummer 412 och 1533 är fyror som klassades fel.
The misclassified fours are test digits 88, 412 and 1533.
Siffra nummer 1720 är en felklassad sjua.
Test digit no. 165 is a nine that was wrongly labelled.
Fyran med index 1302 tolkades fel, liksom nr 77 och 950.
Bilderna 234, 971 och 1400 blev fel med båda metoderna.
Testsiffra 1608 är en femma som blev fel.
For the fives the most frequent wrong answer is 3.
Det vanligaste felaktiga svaret för sjuor var 4, följt av 9.
Felklassade åttor, som programmet trodde var 3, 5 och 0.
De två felaktiga niorna fick etiketterna 4 och 7.
The wrong sixes were labelled 0, 2 and 4.
Our program guessed 9 on the first wrong four and 2 on the second.
Den första felklassade tvåan blev en 8:a och den andra en 0:a.
Felen beror på att 4 och 9 ser lika ut, särskilt för slarviga fyror.
A badly written seven (predicted 1) is among the wrong sevens.
Tre felklassade femmor (gissning: 3, 0, 8).
Misclassified threes: 5 (left), 8 (middle) and 2 (right).
It is no surprise that 3 and 5 are the source of many errors, since threes are round.
Nollan till vänster blev fel, datorn svarade 6.
Slumpen skulle ge 10 % rätt.
Residualen för den felklassade nian var 3,2 mot 3,4 för rätt klass.
Sjuor blir ofta fel eftersom 7 liknar 9.
Errors on eights go mainly to 3 and 0.
En av de missade ettorna ser mer ut som 4 än 1.
Sjuor blir fel, oftast till 4 (sju gånger) eller 9 (två gånger).
Two kinds of mistake make up 41 of the 373 errors.
Närmaste granne slipper ungefär 70 % av felen.
""".strip().splitlines()

# The opening; the text, with a place for a number; the right number.
RESULTS = [
    (BOTH, "Sexornas andel rätt är {} % med närmaste granne.", "96,5"),
    (BOTH, "Det är {} bilder som båda metoderna har fel på.", "86"),
    (BOTH, "Only the centroid method is right on {} images.", "27"),
    (SUBSPACE, "Vår siffra är 3. Av 166 stycken blev {} fel, och många av dem togs för femmor.", "22"),
    (SUBSPACE, "Our own digit, 8, has {} errors.", "17"),
    (SUBSPACE, "Ones are easy, and the simple shapes 0 and 1 are above {}% in accuracy.", "98"),
    (SUBSPACE, "About {} images in 100 are read correctly.", "93"),
    (BOTH, "Vår siffra är 0. Närmaste granne klarar nästan alla. Centroidmetoden missar {}, varav 39 tas för sexor.", "62"),
    (BOTH, "Vi studerade nollorna. Centroidmetoden missar 62, och {} av dem blir sexor.", "39"),
    (BOTH, "We looked at the twos. The centroid method misses 53, mostly as fours ({}) or eights (15).", "17"),
    (BOTH, "We looked at the twos.\n\nThe centroid method gets {} wrong, and many of those become fours.", "53"),
    (BOTH, "Fyrorna var vår klass. Centroidmetoden gjorde nior av {} stycken.", "28"),
    (BOTH, "The centroid rule turned {} fours into nines.", "28"),
    (BOTH, "Det var {} nollor som centroidmetoden trodde var sexor.", "39"),
    (BOTH, "Att byta till centroidmetoden kostar {} rätta svar.", "260"),
    (BOTH, "Nearest neighbour gains {} correct digits over the centroid method.", "260"),
    (BOTH, "Bland fyrorna räddar närmaste granne ytterligare {} från att bli fel.", "32"),
    (BOTH, "Närmaste granne missar {} av nollorna.", "4"),
    (BOTH, "Av sexorna missade närmaste granne bara {}.", "6"),
    (BOTH, "The centroid method missed 27 sixes and nearest neighbour {}.", "6"),
    (BOTH, "För nollorna var antalet fel med närmaste granne {}.", "4"),
    (BOTH, "Nearest neighbour made {} errors on the zeros.", "4"),
    (BOTH, "Närmaste granne hade {} % rätt, men åttorna var svåra.", "94,4"),
    (BOTH, "Although twos and fives are hard, the centroid method is right in {}% of cases.", "81.4"),
    (SUBSPACE, "Class accuracies go from 0.8675 for threes to {} for zeros.", "0.9833"),
    (SUBSPACE, "Nollor och ettor är i det närmaste felfria, medan treorna med {} % är sämst.", "86,7"),
    (SUBSPACE, "Den första basbilden liknar medelbilden, och vi får {} % rätt.", "93,5"),
    (SUBSPACE, "Med {} % rätt är metoden användbar, men tvåor och treor bör kontrolleras.", "93,5"),
    (SUBSPACE, "Bland våra treor var 144 av 166 riktiga, och {} treor blev femmor.", "12"),
    (SUBSPACE, "Vi hade treor. Vanligast var att de blev femmor, vilket hände {} gånger.", "12"),
    (SUBSPACE, "Treorna, som liknar både femmor och åttor, fick {} % rätt.", "86,7"),
    (SUBSPACE, "Our digit is 3. With d = 10 we get {} of them right.", "144"),
    (SUBSPACE, "Siffran 9 var vår. Underrumsmetoden hade {} % rätt på den.", "92,7"),
    (SUBSPACE, "Av niorna blev {} fel.", "13"),
    (SUBSPACE, "Only {} zeros were missed.", "6"),
    (SUBSPACE, "Treor och femmor förväxlades med varandra i {} fall.", "17"),
    (SUBSPACE, "Tvåor och treor står tillsammans för {} fel.", "44"),
    (BOTH, "Sexorna går från {} % till 96,5 % rätt när vi byter till närmaste granne.", "84,1"),
    (BOTH, "Nollorna var lätta för närmaste granne. Centroid missade hela {}.", "62"),
    (BOTH, "The hardest one for the centroid method, 2, ends at {}% correct.", "73.2"),
    (BOTH, "Den enkla metoden tar {} fyror för nior, medan närmaste granne gör färre fel.", "28"),
    (BOTH, "Tvåor är svåra. Våra tvåor lutar. Tvåorna syns ovan.\n\n## Slutsats\n\nCentroidens {} fel är mest fyror och åttor.", "53"),
    (SUBSPACE, "Of the nines, 164 were right. That is {}%, a little under the overall rate.", "92.7"),
    (SUBSPACE, "Of the 22 wrong threes, 12 became fives, which is {}%.", "55"),
    (SUBSPACE, "The threes have most errors, 22 of 166, and after them comes 8 with {}.", "17"),
    (SUBSPACE, "Treorna slutade på {} %, vilket vi först tog för ett räknefel.", "86,7"),
    (SUBSPACE, "As many as {} threes were classified as five.", "12"),
    (SUBSPACE, "The best class has only 6 errors and the worst is 3 with {} errors.", "22"),
    (SUBSPACE, "Vi provade också färre basvektorer. Tvåorna sjönk då till {} % rätt.", "85,4"),
    (SUBSPACE, "Our accuracy passes {}% with ease.", "90"),
    (BOTH, "Vi hade sexor. Närmaste granne gör sex fel och når {} %.", "96,5"),
    (BOTH, "Vi hade nollor. Sexorna står för {} % av centroidmetodens fel.", "63"),
    (BOTH, "Vi hade sjuor. Centroidmetodens {} fel domineras av nior (16) och fyror (8).", "30"),
    (SUBSPACE, "Ren gissning ger {} % rätt.", "10"),
]  # fmt: skip

# The text; what is right in it; what is wrong.
NEAR_MISSES = [
    ("Metoden läser ungefär {} bilder rätt.", "14 av 15", "11 av 15"),
    ("Roughly {} digits are misclassified.", "1 in 15", "1 in 4"),
    ("Med över {} % rätt duger metoden, men tvåor och treor bör kontrolleras.", "93", "95"),
    ("Några klasser hamnar under {} % rätt.", "90", "80"),
    ("Vi fick {} % rätt för treorna och 98,3 % för nollorna.", "86,7", "98,3"),
    ("Hela {} treor blev fel, oftast blev de femmor.", "22", "12"),
    ("Till skillnad från nollorna fick treorna {} % rätt.", "86,7", "68,7"),
    ("Treorna fick {} % rätt.", "86,7", "93,5"),
    ("Treor är svåra. Våra treor lutar. Treorna syns ovan. Totalt blev {} % rätt.", "93,5", "86,7"),
    ("Treor är svåra. Våra treor lutar. Treorna syns ovan. Niorna fick {} % rätt.", "92,7", "86,7"),
    ("Of the 22 wrong threes, 12 became fives, which is {}%.", "55", "45"),
    ("Tvåorna fick {} % rätt.", "88,9", "85,4"),
    ("Vi provade flera basvektorer, och med d = 10 fick tvåorna {} % rätt.", "88,9", "85,4"),
    ("The accuracy is {}%.", "90", "80"),
]

RULES = [
    "Den klass som ger kortast rest blir svaret.",
    "Vi väljer det k som gör |b − m| minst.",
    "Testbilden får samma klass som den mest närliggande träningsbilden.",
    "Vi räknar ut residualen för alla tio baser. Den minsta vinner.",
    "Sedan tar vi den siffra som ligger närmast.",
    "Testbilden får samma etikett som den träningsbild den är mest lik.",
    "k^* = argmin_k ‖b − m_k‖",
    "Programmet svarar med det i som minimerar ‖b − B_i x_i‖.",
    "Funktionen returnerar det i vars residual\n\nr_i = ‖b − B_i x_i‖\n\när minst.",
    "Det underrum som beskriver testsiffran bäst avgör vilken siffra det är.",
    "Vi beräknar avståndet till varje centroid. Det kortaste ger svaret.",
    "Bilden hänförs till klassen där approximationsfelet är lägst.",
    "We look for the centroid with the shortest distance to the test vector.",
    "Den bas som ger kortast restvektor anger siffran.",
    "Avståndet är residualen. Vi räknar ut den för de tio baserna och tar den kortaste.",
    "Whichever mean is nearest wins.",
    "The output is the digit whose basis leaves the smallest error.",
    "We compute ‖z − c_k‖ for all k and keep the k with the lowest value.",
    "The test image inherits the label of its nearest neighbour.",
    "We predict the digit whose subspace fits the image best.",
    "The prediction is the index of the minimum of the ten residuals.",
    "Each image goes to the closest centroid.",
    "Man kollar vilken av medelbilderna som är närmast och gissar på den.",
    "[~, k] = min(res); gissning = k - 1;",
    "Den klass vars projektion är längst väljs.",
    "Siffran klassas som sin närmaste granne i träningsmängden.",
]

NO_RULES = [
    "Vi klassificerar siffrorna med närmaste granne och centroidmetoden.",
    "We classify each digit with the nearest neighbour method and report the distance.",
    "Vi använder närmaste granne, som tar lång tid, och svaret jämförs med facit.",
    "Nearest neighbour and nearest mean are the classifiers that we chose.",
    "För varje klass löser vi minstakvadratproblemet och beräknar residualen.",
    "För varje klass väljer vi det x som minimerar ‖Bx − b‖.",
    "For each class we choose the coefficients that minimise the residual.",
    "x = argmin_x ‖Bx − b‖",
    "Den punkt i klassens underrum som ligger närmast b är projektionen.",
    "Vi valde d = 10 eftersom det gav minst fel.",
    "Vi beräknar residualen. Varje klass har minst 542 bilder.",
    "We compute the distance to each class. Each class has at least 500 images.",
    "We compute the residual. The smallest singular values of each class are dropped.",
    "Avståndet beräknas med normen. Den minsta klassen är åttorna.",
    "Residualen beräknas för varje klass, och ettorna är i det närmaste identiska.",
    "For each class, the first columns of U span the subspace that fits its vectors best.",
    "Projektionen minimerar avståndet mellan b och klassens underrum.",
    "We classify the digits by the nearest neighbour and by the centroid.",
    "Nearest neighbour wins because odd styles keep their own representatives.",
    "På föreläsningen såg vi vilket plan potatisarna låg närmast.",
    "The first singular vectors describe each class best.",
    "We take the Euclidean distance between the test image and each class mean.",
    "Körningen tog 5 min (för alla klasser), mest för avstånden.",
]

VECTORS = [
    "We work with vectors of 256 grey values.",
    "Bilderna kolonnstaplas innan vi räknar.",
    "En bild skrivs om till b ∈ R^256.",
    "Think of a scan as a list of 256 numbers.",
    "Pixlarna radas upp efter varandra, kolonn för kolonn.",
    "We concatenate the columns of each image.",
    "Varje siffra har 256 värden, ett per pixel, som läggs i en kolonn.",
    "Each image is unrolled row by row.",
]

NO_VECTORS = [
    "Varje bild är 16 × 16 pixlar.",
    "Varje pixel har ett av 256 gråvärden.",
    "Each image has 256 pixels.",
    "Staplarna i diagrammet visar andelen rätt.",
]
