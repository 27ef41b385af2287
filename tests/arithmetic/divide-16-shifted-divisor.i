        DO NOTE READS TWO NUMBERS OF 16 BITS, AND PRINTS THEIR QUOTIENT AND REMAINDER.
        DO NOTE IT SHIFTS THE DIVISOR UP TO THE TOP, AND SUBTRACTS ON THE WAY BACK.
        DO NOTE BY 0, IT GIVES ALL ONES AND THE DIVIDEND.
        DO WRITE IN .15 + .12
        DO .18 <- #0
        DO .16 <- #32768
        DO .5 <- '?"'.12~.12'~#1"$#1'~#3
        DO (107) NEXT
        PLEASE .16 <- #1
        DO COME FROM (108)
        DO .5 <- '?".12~#32768"$#2'~#3
        DO (107) NEXT
        DO .12 <- '.12$#0'~'#32767$#1'
(108)   DO .16 <- '.16$#0'~'#32767$#1'
(107)   DO (9) NEXT
        DO FORGET #1

        DO COME FROM (101)
        DO .17 <- .15
        PLEASE .14 <- .12
        DO .20 <- #0
        DO COME FROM (102)
        PLEASE .13 <- '&"'?.17$#65535'~'#0$#65535'"$.14'~'#0$#65535'
        PLEASE .17 <- '?.17$.14'~'#0$#65535'
        DO .20 <- "V.20$'.13~#32768'"~'#0$#65535'
        DO .14 <- '.13$#0'~'#32767$#1'
        DO .5 <- '?"'.14~.14'~#1"$#1'~#3
        PLEASE (103) NEXT
(102)   DO NOTE AROUND AGAIN.
(103)   DO (9) NEXT
        DO FORGET #1
        DO .5 <- '?".20~#1"$#2'~#3
        PLEASE (104) NEXT
        DO .15 <- .17
        DO .18 <- 'V.18$.16'~'#0$#65535'
        DO (105) NEXT
(104)   PLEASE (9) NEXT
(105)   DO FORGET #1
        DO .12 <- .12~#65534
        PLEASE .16 <- .16~#65534
        DO .5 <- '?"'.16~.16'~#1"$#1'~#3
        PLEASE (106) NEXT
(101)   DO NOTE AROUND AGAIN.
(106)   DO (9) NEXT
        DO FORGET #1
        DO READ OUT .18 + .15
        PLEASE GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
