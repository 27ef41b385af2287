        DO NOTE ALL WAYS TO PLACE N QUEENS, EACH PRINTED AS A FINGERPRINT OF ITS DIAGONALS.
        DO NOTE AS BITS, .10 HAS THE FREE COLUMNS, AND .11 AND .12 THE SQUARES UNDER DIAGONAL ATTACK.
        DO WRITE IN .1
        PLEASE .2 <- #1
        DO COME FROM (10)
        DO .10 <- '.10$#1'~'#32767$#1'
        DO (1010) NEXT
        PLEASE .1 <- .3
        DO .5 <- '?"'.1~.1'~#1"$#1'~#3
(10)    DO (11) NEXT
(11)    DO (8) NEXT
        PLEASE FORGET #1
        MAYBE DON'T GIVE UP

        DO NOTE A NEW ROW. ITS UNTRIED SQUARES ARE IN .13
        DO COME FROM (20)
        PLEASE .13 <- 'V.11$.12'~'#0$#65535'
        DO .13 <- '?.13$#65535'~'#0$#65535'
        DO .13 <- '&.13$.10'~'#0$#65535'
        DO COME FROM (30)
        PLEASE .5 <- '?"'.13~.13'~#1"$#1'~#3
        DO (31) NEXT
        DO .1 <- #0
        DO .2 <- .13
        PLEASE (1010) NEXT
        DO .14 <- '&.3$.13'~'#0$#65535'
        DO .13 <- '?.13$.14'~'#0$#65535'
        MAYBE DO (40) NEXT
(30)    PLEASE GO AHEAD
(31)    DO (8) NEXT
        DO GO BACK

        DO NOTE PUTS A QUEEN ON THE SQUARE .14
(40)    PLEASE FORGET #1
        DO .10 <- '?.10$.14'~'#0$#65535'
        DO .11 <- 'V.11$.14'~'#0$#65535'
        DO .11 <- '.11$#0'~'#32767$#1'
        PLEASE .12 <- 'V.12$.14'~'#0$#65534'
        DO .5 <- '?"'.10~.10'~#1"$#1'~#3
(20)    DO (21) NEXT
(21)    DO (8) NEXT
        PLEASE FORGET #1
        DO :1 <- .11$.12
        DO READ OUT :1
        DO GO BACK

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR ZERO AND 2 OTHERWISE
(8)     PLEASE RESUME .5
