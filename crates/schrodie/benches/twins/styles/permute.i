        DO NOTE Counts the permutations that leave no item in its place, by a recursion that swaps.
        DO NOTE .10 is n, .11 is first, .12 is i, .13 is item, :10 is count, ,1 is items
        DO WRITE IN .10
        PLEASE ,1 <- .10
        DO .12 <- #1
        DO COME FROM (102)
        DO :1 <- .10
        PLEASE :2 <- .12
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#2'~#3
        DO (103) NEXT
        PLEASE ,1 SUB .12 <- .12
        DO .1 <- .12
        DO (1020) NEXT
        DO .50 <- .1
        PLEASE .12 <- .50
(102)   DO NOTE round again
(103)   DO (9) NEXT
        DO FORGET #1
        PLEASE .11 <- #1
        DO (101) NEXT
        DO .50 <- :10~#65535
        DO .1 <- .50~#65280
        PLEASE .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        DO .1 <- .50~#255
        PLEASE .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        DO .50 <- ":10~'#65280$#65280'"~#65535
        PLEASE .1 <- .50~#65280
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        PLEASE .1 <- .50~#255
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        PLEASE GIVE UP

(101)   DO NOTE Tries every order of the items from the first on.
        DO STASH .12
        DO :1 <- .10
        PLEASE :2 <- .11
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#1'~#3
        DO (104) NEXT
        PLEASE :1 <- :10
        DO :2 <- #1
        DO (1500) NEXT
        DO :10 <- :3
        PLEASE (105) NEXT
(104)   DO (9) NEXT
        DO .12 <- .11
        DO COME FROM (106)
        PLEASE :1 <- .10
        DO :2 <- .12
        DO (1510) NEXT
        DO .9 <- '?":3~'#32768$#0'"$#2'~#3
        PLEASE (107) NEXT
        DO .13 <- ,1 SUB .12
        DO .50 <- '?.13$.11'~'#0$#65535'
        DO .9 <- '?"'.50~.50'~#1"$#1'~#3
        PLEASE (108) NEXT
        DO ,1 SUB .12 <- ,1 SUB .11
        DO ,1 SUB .11 <- .13
        DO STASH .11 + .13
        PLEASE .1 <- .11
        DO (1020) NEXT
        DO .50 <- .1
        DO .11 <- .50
        PLEASE (101) NEXT
        DO RETRIEVE .11 + .13
        DO ,1 SUB .11 <- ,1 SUB .12
        DO ,1 SUB .12 <- .13
        PLEASE (109) NEXT
(108)   DO (9) NEXT
(109)   DO FORGET #1
        DO .1 <- .12
        PLEASE (1020) NEXT
        DO .50 <- .1
        DO .12 <- .50
(106)   DO NOTE round again
(107)   PLEASE (9) NEXT
        DO FORGET #1
(105)   DO FORGET #1
        DO RETRIEVE .12
        PLEASE RESUME #1

        DO NOTE Every test ends here, with .9 at 2 to go on and 1 to turn aside.
(9)     DO RESUME .9
