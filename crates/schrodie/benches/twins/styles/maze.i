        DO NOTE Floods a scrambled maze from its middle, breadth first, and sums the distances.
        DO NOTE .10 is n, .11 is rounds, .12 is cells, .13 is seed, .14 is i, .15 is head, .16 is tail,
        DO NOTE .17 is cell, .18 is near, .19 is sum, .20 is far, ,1 is distance, ,2 is queue
        PLEASE WRITE IN .10
        DO WRITE IN .11
        DO .1 <- .10
        DO .2 <- .10
        PLEASE (1039) NEXT
        DO .12 <- .3
        DO ,1 <- .12
        DO ,2 <- .12
        PLEASE .13 <- #1
        DO COME FROM (102)
        DO .9 <- '?"'.11~.11'~#1"$#1'~#3
        DO (103) NEXT
        PLEASE NOTE A wall has the distance 1, and a cell that has not been reached has 0.
        DO .14 <- #1
        DO COME FROM (104)
        DO :1 <- .12
        PLEASE :2 <- .14
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#2'~#3
        DO (105) NEXT
        PLEASE .1 <- .13
        DO .2 <- #25173
        DO (1039) NEXT
        DO .1 <- .3
        PLEASE .2 <- #13849
        DO (1009) NEXT
        DO .13 <- .3
        DO ,1 SUB .14 <- #0
        PLEASE :1 <- .13
        DO :2 <- #16000
        DO (1510) NEXT
        DO ABSTAIN '?":3~'#32768$#0'"$#1'~#1 FROM (106)
(106)   PLEASE ,1 SUB .14 <- #1
        DO REINSTATE (106)
        DO .1 <- .14
        DO (1020) NEXT
        PLEASE .50 <- .1
        DO .14 <- .50
(104)   DO NOTE round again
(105)   DO (9) NEXT
        PLEASE FORGET #1
        DO .14 <- #1
        DO COME FROM (107)
        DO :1 <- .10
        PLEASE :2 <- .14
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#2'~#3
        DO (108) NEXT
        PLEASE ,1 SUB .14 <- #1
        DO .1 <- .12
        DO (1020) NEXT
        DO .50 <- .1
        PLEASE .1 <- .50
        DO .2 <- .14
        DO (1010) NEXT
        DO .51 <- .3
        PLEASE ,1 SUB .51 <- #1
        DO .1 <- .14
        DO (1020) NEXT
        DO .50 <- .1
        PLEASE .14 <- .50
(107)   DO NOTE round again
(108)   DO (9) NEXT
        DO FORGET #1
        PLEASE .17 <- .12~#65534
        DO ,1 SUB .17 <- #2
        DO ,2 SUB #1 <- .17
        DO .15 <- #0
        PLEASE .16 <- #1
        DO COME FROM (109)
        DO .50 <- '?.15$.16'~'#0$#65535'
        DO .9 <- '?"'.50~.50'~#1"$#1'~#3
        PLEASE (110) NEXT
        DO .1 <- .15
        DO (1020) NEXT
        DO .50 <- .1
        PLEASE .15 <- .50
        DO .17 <- ,2 SUB .15
        DO .1 <- ,1 SUB .17
        DO (1020) NEXT
        PLEASE .50 <- .1
        DO .20 <- .50
        DO .19 <- '?.19$.20'~'#0$#65535'
        DO .1 <- .17
        PLEASE (1020) NEXT
        DO .50 <- .1
        DO .18 <- .50
        DO (101) NEXT
        PLEASE .1 <- .17
        DO .2 <- #1
        DO (1010) NEXT
        DO .18 <- .3
        PLEASE (101) NEXT
        DO .1 <- .17
        DO .2 <- .10
        DO (1009) NEXT
        PLEASE .18 <- .3
        DO (101) NEXT
        DO .1 <- .17
        DO .2 <- .10
        PLEASE (1010) NEXT
        DO .18 <- .3
        DO (101) NEXT
(109)   DO NOTE round again
(110)   PLEASE (9) NEXT
        DO FORGET #1
        DO .1 <- .11
        DO .2 <- #1
        PLEASE (1010) NEXT
        DO .11 <- .3
(102)   DO NOTE round again
(103)   DO (9) NEXT
        PLEASE FORGET #1
        DO .1 <- .19~#65280
        DO .2 <- #256
        DO (1000) NEXT
        PLEASE READ OUT .3
        DO .1 <- .19~#255
        DO .2 <- #256
        DO (1000) NEXT
        PLEASE READ OUT .3
        DO GIVE UP

(101)   DO NOTE Adds a neighbour to the queue, if it is open and new.
        DO .50 <- ,1 SUB .18
        PLEASE .9 <- '?"'.50~.50'~#1"$#2'~#3
        DO (111) NEXT
        DO ,1 SUB .18 <- .20
        DO .1 <- .16
        PLEASE (1020) NEXT
        DO .50 <- .1
        DO .16 <- .50
        DO ,2 SUB .16 <- .18
        PLEASE (112) NEXT
(111)   DO (9) NEXT
(112)   DO FORGET #1
        DO RESUME #1

        PLEASE NOTE Every test ends here, with .9 at 2 to go on and 1 to turn aside.
(9)     DO RESUME .9
