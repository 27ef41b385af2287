        DO NOTE RECURSION THROUGH STASHES. SOLVES THE TOWERS OF HANOI FOR N DISCS.
        DO NOTE :10 COUNTS THE MOVES, AND .15 IS A CHECKSUM OF THEM.
        DO WRITE IN .10
        DO :10 <- #0
        PLEASE .11 <- #1
        DO .12 <- #2
        DO .13 <- #4
        DO .15 <- #0
        PLEASE (100) NEXT
        DO READ OUT :10
        DO READ OUT .15
        DO GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR ZERO AND 2 OTHERWISE
(9)     PLEASE RESUME .5

(100)   DO NOTE MOVES .10 DISCS FROM PEG .11 TO PEG .12 BY WAY OF PEG .13
        DO .5 <- '?"'.10~.10'~#1"$#2'~#3
        DO (9) NEXT
        DO STASH .10 + .11 + .12 + .13
        DO .1 <- .10
        PLEASE .2 <- #1
        DO (1010) NEXT
        DO .10 <- .3
        DO .1 <- .12
        PLEASE .12 <- .13
        DO .13 <- .1
        DO (100) NEXT
        DO :1 <- :10
        DO :2 <- #1
        PLEASE (1500) NEXT
        DO :10 <- :3
        DO .1 <- .11$.13
        DO .15 <- '?.?15$.1'~'#0$#65535'
        PLEASE .1 <- .11
        DO .11 <- .12
        DO .12 <- .13
        DO .13 <- .1
        PLEASE (100) NEXT
        DO RETRIEVE .10 + .11 + .12 + .13
        DO RESUME #1
