        DO NOTE ARRAYS. RUNS N GENERATIONS OF A CELLULAR AUTOMATON ON A RING OF CELLS.
        DO NOTE ,1 LINKS EACH CELL TO THE ONE BEFORE IT, AND ,2 HOLDS TWO GENERATIONS.
        DO WRITE IN .10
        DO ,1 <- #1000
        PLEASE ,2 <- #2 BY #1000
        DO .11 <- #1000
        DO COME FROM (10)
        DO .12 <- .11
        PLEASE .1 <- .11
        DO .2 <- #1
        DO (1010) NEXT
        DO .11 <- .3
        PLEASE ,1 SUB .12 <- .11
        DO ,2 SUB #1 .12 <- .12
        DO .5 <- '?"'.11~.11'~#1"$#1'~#3
(10)    DO (11) NEXT
(11)    DO (9) NEXT
        PLEASE FORGET #1
        DO .13 <- #1
        DO .14 <- #2
        DO COME FROM (20)
        PLEASE .11 <- #1000
        DO .15 <- ,2 SUB .13 #1
        DO .16 <- ,2 SUB .13 #2
        DO COME FROM (30)
        DO .17 <- ,2 SUB .13 .11
        PLEASE .1 <- 'V.15$.17'~'#0$#65535'
        DO ,2 SUB .14 .11 <- '?.?1$.16'~'#0$#65535'
        DO .16 <- .15
        DO .15 <- .17
        PLEASE .11 <- ,1 SUB .11
        DO .5 <- '?"'.11~.11'~#1"$#1'~#3
(30)    DO (31) NEXT
(31)    DO (9) NEXT
        PLEASE FORGET #1
        DO .1 <- .13
        DO .13 <- .14
        DO .14 <- .1
        DO .1 <- .10
        PLEASE .2 <- #1
        DO (1010) NEXT
        DO .10 <- .3
        DO .5 <- '?"'.10~.10'~#1"$#1'~#3
(20)    PLEASE (21) NEXT
(21)    DO (9) NEXT
        DO FORGET #1
        DO READ OUT ,2 SUB .13 #1
        PLEASE READ OUT ,2 SUB .13 #500
        DO GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR ZERO AND 2 OTHERWISE
(9)     DO RESUME .5
