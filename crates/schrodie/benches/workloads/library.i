        DO NOTE LIBRARY ARITHMETIC. SUMS THE GREATEST COMMON DIVISORS OF ALL PAIRS UP TO N.
        DO WRITE IN .10
        DO :10 <- #0
        PLEASE .11 <- .10
        DO COME FROM (10)
        DO .12 <- .10
        DO COME FROM (20)
        PLEASE .13 <- .11
        DO .14 <- .12
        DO NOTE EUCLID'S ALGORITHM ON .13 AND .14
        DO COME FROM (30)
        DO .1 <- .13
        DO .2 <- .14
        PLEASE (1040) NEXT
        DO .1 <- .3
        DO (1030) NEXT
        DO .1 <- .13
        DO .2 <- .3
        PLEASE (1010) NEXT
        DO .13 <- .14
        DO .14 <- .3
        DO .5 <- '?"'.14~.14'~#1"$#1'~#3
(30)    PLEASE (31) NEXT
(31)    DO (9) NEXT
        DO FORGET #1
        DO :1 <- :10
        DO :2 <- .13
        PLEASE (1500) NEXT
        DO :10 <- :3
        DO .1 <- .12
        DO .2 <- #1
        PLEASE (1010) NEXT
        DO .12 <- .3
        DO .5 <- '?"'.12~.12'~#1"$#1'~#3
(20)    DO (21) NEXT
(21)    DO (9) NEXT
        PLEASE FORGET #1
        DO .1 <- .11
        DO .2 <- #1
        DO (1010) NEXT
        DO .11 <- .3
        PLEASE .5 <- '?"'.11~.11'~#1"$#1'~#3
(10)    DO (11) NEXT
(11)    DO (9) NEXT
        DO FORGET #1
        PLEASE READ OUT :10
        DO GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR ZERO AND 2 OTHERWISE
(9)     DO RESUME .5
