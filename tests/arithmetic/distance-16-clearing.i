        DO NOTE READS TWO NUMBERS OF 16 BITS, AND PRINTS IN HOW MANY BITS THEY DIFFER.
        DO NOTE IT CLEARS THE LOWEST ONE UNTIL NONE IS LEFT.
        DO WRITE IN .11 + .12
        DO .11 <- '?.11$.12'~'#0$#65535'
        PLEASE .15 <- #0
        DO (101) NEXT
(101)   DO FORGET #1
        DO .5 <- '?"'.11~.11'~#1"$#1'~#3
        PLEASE (102) NEXT
        DO .17 <- .11
        DO .16 <- #1
        DO COME FROM (103)
        PLEASE .17 <- '?.17$.16'~'#0$#65535'
        DO .5 <- '?"'.17~.16'~#1"$#1'~#3
        DO (104) NEXT
        DO .16 <- '.16$#0'~'#32767$#1'
        PLEASE .5 <- '?"'.16~.16'~#1"$#1'~#3
        DO (105) NEXT
(103)   DO NOTE AROUND AGAIN.
(104)   DO (9) NEXT
        DO FORGET #1
        PLEASE (106) NEXT
(105)   DO (9) NEXT
(106)   DO FORGET #1
        DO .11 <- '&.11$.17'~'#0$#65535'
        PLEASE .16 <- #1
        DO COME FROM (107)
        DO .15 <- '?.15$.16'~'#0$#65535'
        DO .5 <- '?"'.15~.16'~#1"$#2'~#3
        PLEASE (108) NEXT
        DO .16 <- '.16$#0'~'#32767$#1'
        DO .5 <- '?"'.16~.16'~#1"$#1'~#3
        DO (109) NEXT
(107)   DO NOTE AROUND AGAIN.
(108)   PLEASE (9) NEXT
        DO FORGET #1
        DO (110) NEXT
(109)   DO (9) NEXT
(110)   PLEASE FORGET #1
        DO (101) NEXT
(102)   DO (9) NEXT
        DO FORGET #1
        PLEASE READ OUT .15
        DO GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
