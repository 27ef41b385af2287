        DO NOTE READS TWO NUMBERS OF 16 BITS, AND PRINTS THEIR SUM, THEN 1 IF IT WRAPPED OR ELSE 0.
        DO WRITE IN .11 + .12
        PLEASE .20 <- #0
        DO COME FROM (101)
        DO .13 <- '&.11$.12'~'#0$#65535'
        DO .11 <- '?.11$.12'~'#0$#65535'
        PLEASE .20 <- "V.20$'.13~#32768'"~'#0$#65535'
        DO .12 <- '.13$#0'~'#32767$#1'
        DO .5 <- '?"'.12~.12'~#1"$#1'~#3
        PLEASE (102) NEXT
(101)   DO NOTE AROUND AGAIN.
(102)   DO (9) NEXT
        DO FORGET #1
        DO READ OUT .11 + .20
        PLEASE GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
