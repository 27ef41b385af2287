        DO NOTE MATRIX. MULTIPLIES ,1 BY ,2, WHICH ARE .10 SQUARE, .20 TIMES OVER. SUMS WRAP AT 16 BITS.
        DO NOTE EACH PRODUCT ,3 BECOMES THE NEXT ,1, AND .15 IS THE SUM OF ALL THEIR ELEMENTS.
        DO WRITE IN .10 + .20
        DO ,1 <- .10 BY .10
        PLEASE ,2 <- .10 BY .10
        DO ,3 <- .10 BY .10

        DO NOTE FILL BOTH FROM A CONGRUENTIAL GENERATOR.
        DO .11 <- #0
        DO COME FROM (101)
        PLEASE .6 <- '?.11$.10'~'#0$#65535'
        DO .5 <- '?"'.6~.6'~#1"$#1'~#3
        DO (102) NEXT
        DO .1 <- .11
        DO (1020) NEXT
        PLEASE .11 <- .1
        DO .12 <- #0
        DO COME FROM (103)
        DO .6 <- '?.12$.10'~'#0$#65535'
        PLEASE .5 <- '?"'.6~.6'~#1"$#1'~#3
        DO (104) NEXT
        DO .1 <- .12
        DO (1020) NEXT
        DO .12 <- .1
        PLEASE .1 <- .14
        DO .2 <- #25173
        DO (1039) NEXT
        DO .14 <- .3
        PLEASE .1 <- .14
        DO .2 <- #13849
        DO (1009) NEXT
        DO .14 <- .3
        PLEASE ,1 SUB .11 .12 <- .14~#65280
        DO ,2 SUB .11 .12 <- .14~#65528
(103)   DO NOTE AROUND AGAIN.
(104)   DO (9) NEXT
        DO FORGET #1
(101)   DO NOTE AROUND AGAIN.
(102)   DO (9) NEXT
        PLEASE FORGET #1

        DO NOTE ROW .11 TIMES COLUMN .12, WITH .13 ALONG BOTH.
        DO .21 <- .20
        DO COME FROM (105)
        DO .5 <- '?"'.21~.21'~#1"$#1'~#3
        PLEASE (106) NEXT
        DO .11 <- #0
        DO COME FROM (107)
        DO .6 <- '?.11$.10'~'#0$#65535'
        DO .5 <- '?"'.6~.6'~#1"$#1'~#3
        PLEASE (108) NEXT
        DO .1 <- .11
        DO (1020) NEXT
        DO .11 <- .1
        PLEASE .12 <- #0
        DO COME FROM (109)
        DO .6 <- '?.12$.10'~'#0$#65535'
        DO .5 <- '?"'.6~.6'~#1"$#1'~#3
        DO (110) NEXT
        PLEASE .1 <- .12
        DO (1020) NEXT
        DO .12 <- .1
        DO .14 <- #0
        PLEASE .13 <- #0
        DO COME FROM (111)
        DO .6 <- '?.13$.10'~'#0$#65535'
        DO .5 <- '?"'.6~.6'~#1"$#1'~#3
        DO (112) NEXT
        PLEASE .1 <- .13
        DO (1020) NEXT
        DO .13 <- .1
        DO .1 <- ,1 SUB .11 .13
        PLEASE .2 <- ,2 SUB .13 .12
        DO (1039) NEXT
        DO .16 <- .3
        DO .1 <- .14
        PLEASE .2 <- .16
        DO (1009) NEXT
        DO .14 <- .3
(111)   DO NOTE AROUND AGAIN.
(112)   DO (9) NEXT
        DO FORGET #1
        PLEASE ,3 SUB .11 .12 <- .14
(109)   DO NOTE AROUND AGAIN.
(110)   DO (9) NEXT
        DO FORGET #1
(107)   DO NOTE AROUND AGAIN.
(108)   DO (9) NEXT
        PLEASE FORGET #1

        DO NOTE HALVE THE PRODUCT INTO ,1.
        DO .11 <- #0
        DO COME FROM (113)
        DO .6 <- '?.11$.10'~'#0$#65535'
        DO .5 <- '?"'.6~.6'~#1"$#1'~#3
        PLEASE (114) NEXT
        DO .1 <- .11
        DO (1020) NEXT
        DO .11 <- .1
        PLEASE .12 <- #0
        DO COME FROM (115)
        DO .6 <- '?.12$.10'~'#0$#65535'
        DO .5 <- '?"'.6~.6'~#1"$#1'~#3
        DO (116) NEXT
        PLEASE .1 <- .12
        DO (1020) NEXT
        DO .12 <- .1
        DO .14 <- ,3 SUB .11 .12
        PLEASE ,1 SUB .11 .12 <- .14~#65534
        DO .1 <- .15
        DO .2 <- .14
        DO (1009) NEXT
        DO .15 <- .3
(115)   DO NOTE AROUND AGAIN.
(116)   PLEASE (9) NEXT
        DO FORGET #1
(113)   DO NOTE AROUND AGAIN.
(114)   DO (9) NEXT
        DO FORGET #1
        PLEASE .1 <- .21
        DO .2 <- #1
        DO (1010) NEXT
        DO .21 <- .3
(105)   DO NOTE AROUND AGAIN.
(106)   PLEASE (9) NEXT
        DO FORGET #1
        DO .1 <- .15~#65280
        DO .2 <- #256
        DO (1000) NEXT
        PLEASE READ OUT .3
        DO .1 <- .15~#255
        DO .2 <- #256
        DO (1000) NEXT
        PLEASE READ OUT .3
        DO GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
