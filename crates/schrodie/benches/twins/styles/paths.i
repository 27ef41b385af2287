        DO NOTE Finds the shortest paths between all pairs of points, in one array of rows laid end to
        DO NOTE end.
        DO NOTE .10 is n, .11 is rounds, .12 is cells, .13 is seed, .14 is i, .15 is j, .16 is k,
        PLEASE NOTE .17 is row, .18 is via, .19 is first, .20 is through, .21 is sum, ,1 is distance
        DO WRITE IN .10
        DO WRITE IN .11
        DO .1 <- .10
        PLEASE .2 <- .10
        DO (1039) NEXT
        DO .12 <- .3
        DO ,1 <- .12
        PLEASE .13 <- #1
        DO COME FROM (101)
        DO .9 <- '?"'.11~.11'~#1"$#1'~#3
        DO (102) NEXT
        PLEASE .14 <- #1
        DO COME FROM (103)
        DO :1 <- .12
        DO :2 <- .14
        PLEASE (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#2'~#3
        DO (104) NEXT
        DO .1 <- .13
        PLEASE .2 <- #25173
        DO (1039) NEXT
        DO .1 <- .3
        DO .2 <- #13849
        PLEASE (1009) NEXT
        DO .13 <- .3
        DO .1 <- .13~#65472
        DO (1020) NEXT
        PLEASE .50 <- .1
        DO ,1 SUB .14 <- .50
        DO .1 <- .14
        DO (1020) NEXT
        PLEASE .50 <- .1
        DO .14 <- .50
(103)   DO NOTE round again
(104)   DO (9) NEXT
        PLEASE FORGET #1
        DO .16 <- #1
        DO COME FROM (105)
        DO :1 <- .10
        PLEASE :2 <- .16
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#2'~#3
        DO (106) NEXT
        PLEASE .1 <- .16
        DO .2 <- #1
        DO (1010) NEXT
        DO .1 <- .3
        PLEASE .2 <- .10
        DO (1039) NEXT
        DO .18 <- .3
        DO .14 <- #1
        PLEASE COME FROM (107)
        DO :1 <- .10
        DO :2 <- .14
        DO (1510) NEXT
        PLEASE .9 <- '?":3~'#32768$#0'"$#2'~#3
        DO (108) NEXT
        DO .1 <- .14
        DO .2 <- #1
        PLEASE (1010) NEXT
        DO .1 <- .3
        DO .2 <- .10
        DO (1039) NEXT
        PLEASE .17 <- .3
        DO .1 <- .17
        DO .2 <- .16
        DO (1000) NEXT
        PLEASE .50 <- .3
        DO .19 <- ,1 SUB .50
        DO .15 <- #1
        DO COME FROM (109)
        PLEASE :1 <- .10
        DO :2 <- .15
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#2'~#3
        PLEASE (110) NEXT
        DO .1 <- .18
        DO .2 <- .15
        DO (1000) NEXT
        PLEASE .50 <- .3
        DO .1 <- .19
        DO .2 <- ,1 SUB .50
        DO (1000) NEXT
        PLEASE .20 <- .3
        DO .1 <- .17
        DO .2 <- .15
        DO (1000) NEXT
        PLEASE .50 <- .3
        DO :1 <- .20
        DO :2 <- ,1 SUB .50
        DO (1510) NEXT
        PLEASE .9 <- '?":3~'#32768$#0'"$#1'~#3
        DO (111) NEXT
        DO .1 <- .17
        DO .2 <- .15
        PLEASE (1000) NEXT
        DO .50 <- .3
        DO ,1 SUB .50 <- .20
        DO (112) NEXT
(111)   PLEASE (9) NEXT
(112)   DO FORGET #1
        DO .1 <- .15
        DO (1020) NEXT
        PLEASE .50 <- .1
        DO .15 <- .50
(109)   DO NOTE round again
(110)   DO (9) NEXT
        PLEASE FORGET #1
        DO .1 <- .14
        DO (1020) NEXT
        DO .50 <- .1
        PLEASE .14 <- .50
(107)   DO NOTE round again
(108)   DO (9) NEXT
        DO FORGET #1
        PLEASE .1 <- .16
        DO (1020) NEXT
        DO .50 <- .1
        DO .16 <- .50
(105)   PLEASE NOTE round again
(106)   DO (9) NEXT
        DO FORGET #1
        DO .14 <- .12
        PLEASE COME FROM (113)
        DO .9 <- '?"'.14~.14'~#1"$#1'~#3
        DO (114) NEXT
        DO .21 <- '?.21$",1 SUB .14"'~'#0$#65535'
        PLEASE .1 <- .14
        DO .2 <- #1
        DO (1010) NEXT
        DO .14 <- .3
(113)   PLEASE NOTE round again
(114)   DO (9) NEXT
        DO FORGET #1
        DO .1 <- .11
        PLEASE .2 <- #1
        DO (1010) NEXT
        DO .11 <- .3
(101)   DO NOTE round again
(102)   PLEASE (9) NEXT
        DO FORGET #1
        DO .1 <- .21~#65280
        DO .2 <- #256
        PLEASE (1000) NEXT
        DO READ OUT .3
        DO .1 <- .21~#255
        DO .2 <- #256
        PLEASE (1000) NEXT
        DO READ OUT .3
        DO GIVE UP

        DO NOTE Every test ends here, with .9 at 2 to go on and 1 to turn aside.
(9)     PLEASE RESUME .9
