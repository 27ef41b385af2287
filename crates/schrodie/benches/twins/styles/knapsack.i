        DO NOTE Fills a knapsack from scrambled items, by a table of the best value for each size.
        DO NOTE .10 is size, .11 is items, .12 is seed, .13 is weight, .14 is room, .15 is stop,
        DO NOTE :10 is value, :11 is candidate, ;1 is best
        PLEASE WRITE IN .10
        DO WRITE IN .11
        DO ;1 <- .10
        DO .12 <- #1
        PLEASE (101) NEXT
(101)   DO FORGET #1
        DO .9 <- '?"'.11~.11'~#1"$#1'~#3
        DO (102) NEXT
        PLEASE .1 <- .12
        DO .2 <- #25173
        DO (1039) NEXT
        DO .1 <- .3
        PLEASE .2 <- #13849
        DO (1009) NEXT
        DO .12 <- .3
        DO .1 <- .12~#65280
        PLEASE (1020) NEXT
        DO .50 <- .1
        DO .13 <- .50
        DO :10 <- .12~#1023
        PLEASE .1 <- .13
        DO (1020) NEXT
        DO .50 <- .1
        DO .15 <- .50
        PLEASE .14 <- .10
        DO (103) NEXT
(103)   DO FORGET #1
        DO :1 <- .14
        PLEASE :2 <- .15
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#2'~#3
        DO (104) NEXT
        PLEASE .1 <- .14
        DO .2 <- .13
        DO (1010) NEXT
        DO .50 <- .3
        PLEASE :1 <- ;1 SUB .50
        DO :2 <- :10
        DO (1509) NEXT
        DO :11 <- :3
        PLEASE :1 <- ;1 SUB .14
        DO :2 <- :11
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#1'~#3
        PLEASE (105) NEXT
        DO ;1 SUB .14 <- :11
        DO (106) NEXT
(105)   DO (9) NEXT
(106)   PLEASE FORGET #1
        DO .1 <- .14
        DO .2 <- #1
        DO (1010) NEXT
        PLEASE .14 <- .3
        DO (103) NEXT
(104)   DO (9) NEXT
        DO FORGET #1
        PLEASE .1 <- .11
        DO .2 <- #1
        DO (1010) NEXT
        DO .11 <- .3
        PLEASE (101) NEXT
(102)   DO (9) NEXT
        DO FORGET #1
        DO .50 <- ";1 SUB .10"~#65535
        PLEASE .1 <- .50~#65280
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        PLEASE .1 <- .50~#255
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        PLEASE GIVE UP

        DO NOTE Every test ends here, with .9 at 2 to go on and 1 to turn aside.
(9)     DO RESUME .9
