        DO NOTE Runs Conway's Life on a scrambled board with a dead border.
        DO NOTE .10 is n, .11 is steps, .12 is last, .13 is seed, .14 is y, .15 is x, .16 is up,
        DO NOTE .17 is down, .18 is left, .19 is right, .20 is count, .21 is cell, .22 is sum,
        PLEASE NOTE ,1 is board, ,2 is next
        DO WRITE IN .10
        DO WRITE IN .11
        DO ,1 <- .10 BY .10
        PLEASE ,2 <- .10 BY .10
        DO .1 <- .10
        DO .2 <- #1
        DO (1010) NEXT
        PLEASE .12 <- .3
        DO .13 <- #1
        DO .14 <- #2
        DO (101) NEXT
(101)   PLEASE FORGET #1
        DO .50 <- .14
        DO .1 <- '?.12$#65535'~'#0$#65535'
        DO .2 <- .50
        PLEASE (1009) NEXT
        DO .9 <- '?".4~#2"$#2'~#3
        DO (102) NEXT
        DO .15 <- #2
        PLEASE (103) NEXT
(103)   DO FORGET #1
        DO .50 <- .15
        DO .1 <- '?.12$#65535'~'#0$#65535'
        PLEASE .2 <- .50
        DO (1009) NEXT
        DO .9 <- '?".4~#2"$#2'~#3
        DO (104) NEXT
        PLEASE .1 <- .13
        DO .2 <- #25173
        DO (1039) NEXT
        DO .1 <- .3
        PLEASE .2 <- #13849
        DO (1009) NEXT
        DO .13 <- .3
        DO ,1 SUB .14 .15 <- .13~#32768
        PLEASE .1 <- .15
        DO .2 <- #1
        DO (1009) NEXT
        DO .15 <- .3
        PLEASE (103) NEXT
(104)   DO (9) NEXT
        DO FORGET #1
        DO .1 <- .14
        PLEASE .2 <- #1
        DO (1009) NEXT
        DO .14 <- .3
        DO (101) NEXT
(102)   PLEASE (9) NEXT
        DO FORGET #1
        DO (105) NEXT
(105)   DO FORGET #1
        PLEASE .9 <- '?"'.11~.11'~#1"$#1'~#3
        DO (106) NEXT
        DO .14 <- #2
        DO (107) NEXT
(107)   PLEASE FORGET #1
        DO .50 <- .14
        DO .1 <- '?.12$#65535'~'#0$#65535'
        DO .2 <- .50
        PLEASE (1009) NEXT
        DO .9 <- '?".4~#2"$#2'~#3
        DO (108) NEXT
        DO .1 <- .14
        PLEASE .2 <- #1
        DO (1010) NEXT
        DO .16 <- .3
        DO .1 <- .14
        PLEASE .2 <- #1
        DO (1009) NEXT
        DO .17 <- .3
        DO .15 <- #2
        PLEASE (109) NEXT
(109)   DO FORGET #1
        DO .50 <- .15
        DO .1 <- '?.12$#65535'~'#0$#65535'
        PLEASE .2 <- .50
        DO (1009) NEXT
        DO .9 <- '?".4~#2"$#2'~#3
        DO (110) NEXT
        PLEASE .1 <- .15
        DO .2 <- #1
        DO (1010) NEXT
        DO .18 <- .3
        PLEASE .1 <- .15
        DO .2 <- #1
        DO (1009) NEXT
        DO .19 <- .3
        PLEASE .1 <- ,1 SUB .16 .18
        DO .2 <- ,1 SUB .16 .15
        DO (1009) NEXT
        DO .1 <- .3
        PLEASE .2 <- ,1 SUB .16 .19
        DO (1009) NEXT
        DO .1 <- .3
        DO .2 <- ,1 SUB .14 .18
        PLEASE (1009) NEXT
        DO .1 <- .3
        DO .2 <- ,1 SUB .14 .19
        DO (1009) NEXT
        PLEASE .1 <- .3
        DO .2 <- ,1 SUB .17 .18
        DO (1009) NEXT
        DO .1 <- .3
        PLEASE .2 <- ,1 SUB .17 .15
        DO (1009) NEXT
        DO .1 <- .3
        DO .2 <- ,1 SUB .17 .19
        PLEASE (1009) NEXT
        DO .20 <- .3
        DO .21 <- #0
        DO .1 <- .20
        PLEASE .2 <- #2
        DO (1010) NEXT
        DO .50 <- .3
        DO ABSTAIN '.50~.50'~#1 FROM (111)
(111)   PLEASE .21 <- .20
        DO REINSTATE (111)
        DO .21 <- '&".21~#65534"$",1 SUB .14 .15"'~'#0$#65535'
        DO .1 <- .20
        PLEASE .2 <- #3
        DO (1010) NEXT
        DO .50 <- .3
        DO ABSTAIN '.50~.50'~#1 FROM (112)
(112)   PLEASE .21 <- #1
        DO REINSTATE (112)
        DO ,2 SUB .14 .15 <- .21
        DO .1 <- .15
        PLEASE .2 <- #1
        DO (1009) NEXT
        DO .15 <- .3
        DO (109) NEXT
(110)   PLEASE (9) NEXT
        DO FORGET #1
        DO .1 <- .14
        DO .2 <- #1
        PLEASE (1009) NEXT
        DO .14 <- .3
        DO (107) NEXT
(108)   DO (9) NEXT
        PLEASE FORGET #1
        DO .14 <- #2
        DO (113) NEXT
(113)   DO FORGET #1
        PLEASE .50 <- .14
        DO .1 <- '?.12$#65535'~'#0$#65535'
        DO .2 <- .50
        DO (1009) NEXT
        PLEASE .9 <- '?".4~#2"$#2'~#3
        DO (114) NEXT
        DO .15 <- #2
        DO (115) NEXT
(115)   PLEASE FORGET #1
        DO .50 <- .15
        DO .1 <- '?.12$#65535'~'#0$#65535'
        DO .2 <- .50
        PLEASE (1009) NEXT
        DO .9 <- '?".4~#2"$#2'~#3
        DO (116) NEXT
        DO ,1 SUB .14 .15 <- ,2 SUB .14 .15
        PLEASE .1 <- .15
        DO .2 <- #1
        DO (1009) NEXT
        DO .15 <- .3
        PLEASE (115) NEXT
(116)   DO (9) NEXT
        DO FORGET #1
        DO .1 <- .14
        PLEASE .2 <- #1
        DO (1009) NEXT
        DO .14 <- .3
        DO (113) NEXT
(114)   PLEASE (9) NEXT
        DO FORGET #1
        DO .1 <- .11
        DO .2 <- #1
        PLEASE (1010) NEXT
        DO .11 <- .3
        DO (105) NEXT
(106)   DO (9) NEXT
        PLEASE FORGET #1
        DO .14 <- #1
        DO (117) NEXT
(117)   DO FORGET #1
        PLEASE .50 <- .14
        DO .1 <- '?.10$#65535'~'#0$#65535'
        DO .2 <- .50
        DO (1009) NEXT
        PLEASE .9 <- '?".4~#2"$#2'~#3
        DO (118) NEXT
        DO .15 <- #1
        DO (119) NEXT
(119)   PLEASE FORGET #1
        DO .50 <- .15
        DO .1 <- '?.10$#65535'~'#0$#65535'
        DO .2 <- .50
        PLEASE (1009) NEXT
        DO .9 <- '?".4~#2"$#2'~#3
        DO (120) NEXT
        DO .1 <- .22
        PLEASE .2 <- #31
        DO (1039) NEXT
        DO .1 <- .3
        DO .2 <- ,1 SUB .14 .15
        PLEASE (1009) NEXT
        DO .22 <- .3
        DO .1 <- .15
        DO .2 <- #1
        PLEASE (1009) NEXT
        DO .15 <- .3
        DO (119) NEXT
(120)   DO (9) NEXT
        PLEASE FORGET #1
        DO .1 <- .14
        DO .2 <- #1
        DO (1009) NEXT
        PLEASE .14 <- .3
        DO (117) NEXT
(118)   DO (9) NEXT
        DO FORGET #1
        PLEASE .1 <- .22~#65280
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        PLEASE .1 <- .22~#255
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        PLEASE GIVE UP

        DO NOTE Every test ends here, with .9 at 2 to go on and 1 to turn aside.
(9)     DO RESUME .9
