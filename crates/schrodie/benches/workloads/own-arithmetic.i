        DO NOTE ARITHMETIC WITHOUT THE LIBRARY. TAKES N THOUSAND STEPS OF A CONGRUENTIAL GENERATOR.
        DO WRITE IN .10
        DO .12 <- #1
        PLEASE COME FROM (10)
        DO .11 <- #1000
        DO COME FROM (20)
        DO .3 <- .12
        PLEASE .4 <- #25173
        DO (200) NEXT
        DO .2 <- .11
        DO (100) NEXT
        DO .12 <- .1
        PLEASE .1 <- .11
        DO (300) NEXT
        DO .11 <- .1
        DO .5 <- '?"'.11~.11'~#1"$#1'~#3
(20)    PLEASE (21) NEXT
(21)    DO (9) NEXT
        DO FORGET #1
        DO .1 <- .10
        PLEASE (300) NEXT
        DO .10 <- .1
        DO .5 <- '?"'.10~.10'~#1"$#1'~#3
(10)    DO (11) NEXT
(11)    DO (9) NEXT
        PLEASE FORGET #1
        DO READ OUT .12
        DO GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR ZERO AND 2 OTHERWISE
(9)     DO RESUME .5

(100)   DO NOTE ADDS .2 TO .1 BY PASSING CARRIES ON UNTIL NONE IS LEFT
        PLEASE COME FROM (110)
        DO .6 <- '&.1$.2'~'#0$#65535'
        DO .1 <- '?.1$.2'~'#0$#65535'
        DO .2 <- '.6$#0'~'#32767$#1'
        DO .5 <- '?"'.2~.2'~#1"$#1'~#3
(110)   PLEASE (111) NEXT
(111)   DO (9) NEXT
        DO FORGET #1
        DO RESUME #1

(200)   DO NOTE SETS .1 TO .3 TIMES .4 BY SHIFTING AND ADDING
        PLEASE .1 <- #0
        DO COME FROM (210)
        DO (220) NEXT
        DO .3 <- '.3$#0'~'#32767$#1'
        DO .4 <- .4~#65534
        PLEASE .5 <- '?"'.4~.4'~#1"$#1'~#3
(210)   DO (211) NEXT
(211)   DO (9) NEXT
        DO FORGET #1
        PLEASE RESUME #1
(220)   DO .5 <- '?".4~#1"$#2'~#3
        DO (9) NEXT
        DO .2 <- .3
        PLEASE (100) NEXT
        DO RESUME #1

(300)   DO NOTE TAKES ONE FROM .1 BY FLIPPING ITS BITS UP TO THE LOWEST ONE
        DO .2 <- #1
        DO COME FROM (310)
        DO .1 <- '?.1$.2'~'#0$#65535'
        PLEASE .2 <- '&.1$.2'~'#0$#65535'
        DO .2 <- '.2$#0'~'#32767$#1'
        DO .5 <- '?"'.2~.2'~#1"$#1'~#3
(310)   DO (311) NEXT
(311)   PLEASE (9) NEXT
        DO FORGET #1
        DO RESUME #1
