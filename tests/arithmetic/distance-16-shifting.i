        DO NOTE READS TWO NUMBERS OF 16 BITS, AND PRINTS IN HOW MANY BITS THEY DIFFER.
        DO NOTE IT SHIFTS EACH BIT OUT, AND ADDS IT TO THE COUNT.
        DO WRITE IN .11 + .12
        PLEASE .11 <- '?.11$.12'~'#0$#65535'
        DO .15 <- #0
        DO COME FROM (101)
        DO .14 <- .11~#1
        PLEASE (10) NEXT
        DO .11 <- .11~#65534
        DO .5 <- '?"'.11~.11'~#1"$#1'~#3
        DO (102) NEXT
(101)   DO NOTE AROUND AGAIN.
(102)   PLEASE (9) NEXT
        DO FORGET #1
        DO READ OUT .15
        DO GIVE UP

(10)    DO NOTE ADDS .14 TO .15. CHANGES .14 AND .13.
        PLEASE COME FROM (103)
        DO .13 <- '&.15$.14'~'#0$#65535'
        DO .15 <- '?.15$.14'~'#0$#65535'
        DO .14 <- '.13$#0'~'#32767$#1'
        PLEASE .5 <- '?"'.14~.14'~#1"$#1'~#3
        DO (104) NEXT
(103)   DO NOTE AROUND AGAIN.
(104)   DO (9) NEXT
        DO FORGET #1
        PLEASE RESUME #1

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
