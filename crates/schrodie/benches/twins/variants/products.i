        DO NOTE PRODUCTS. TAKES .10 TIMES 10000 STEPS OF A CONGRUENTIAL GENERATOR OF 32 BITS, EACH WITH
        DO NOTE A FOLD OF ITS HALVES. IT MULTIPLIES BY SHIFTING AND ADDING, AND COUNTS WITH A WALKING BIT.
        DO WRITE IN .10
        DO .20 <- .10
        PLEASE COME FROM (101)
        DO .11 <- #10000
        DO COME FROM (102)
        DO :3 <- :12
        PLEASE :4 <- #594$#1443
        DO (20) NEXT
        DO :2 <- #12345
        DO (10) NEXT
        DO :2 <- :1~'#65280$#65280'
        PLEASE :12 <- "'?":1~'#65535$#0'"$":2~'#65535$#0'"'~'#0$#65535'"
            $"'?":1~'#0$#65535'"$":2~'#0$#65535'"'~'#0$#65535'"
        DO .7 <- #1
        DO (103) NEXT
(103)   DO FORGET #1
        DO .11 <- '?.11$.7'~'#0$#65535'
        PLEASE .5 <- '?"'.11~.7'~#1"$#1'~#3
        DO (104) NEXT
        DO .7 <- '.7$#0'~'#32767$#1'
        DO .5 <- '?"'.7~.7'~#1"$#1'~#3
        PLEASE (105) NEXT
        DO (103) NEXT
(104)   DO (9) NEXT
        DO FORGET #1
        DO (106) NEXT
(105)   PLEASE (9) NEXT
(106)   DO FORGET #1
        DO .5 <- '?"'.11~.11'~#1"$#1'~#3
        DO (107) NEXT
(102)   DO NOTE AROUND AGAIN.
(107)   DO (9) NEXT
        PLEASE FORGET #1
        DO .7 <- #1
        DO (108) NEXT
(108)   DO FORGET #1
        PLEASE .20 <- '?.20$.7'~'#0$#65535'
        DO .5 <- '?"'.20~.7'~#1"$#1'~#3
        DO (109) NEXT
        DO .7 <- '.7$#0'~'#32767$#1'
        DO .5 <- '?"'.7~.7'~#1"$#1'~#3
        PLEASE (110) NEXT
        DO (108) NEXT
(109)   DO (9) NEXT
        DO FORGET #1
        PLEASE (111) NEXT
(110)   DO (9) NEXT
(111)   DO FORGET #1
        DO .5 <- '?"'.20~.20'~#1"$#1'~#3
        DO (112) NEXT
(101)   DO NOTE AROUND AGAIN.
(112)   PLEASE (9) NEXT
        DO FORGET #1
        DO .99 <- :12~'#65280$#65280'
        DO .1 <- .99~#65280
        DO .2 <- #256
        PLEASE (1000) NEXT
        DO READ OUT .3
        DO .1 <- .99~#255
        DO .2 <- #256
        PLEASE (1000) NEXT
        DO READ OUT .3
        DO .99 <- :12~'#255$#255'
        DO .1 <- .99~#65280
        DO .2 <- #256
        PLEASE (1000) NEXT
        DO READ OUT .3
        DO .1 <- .99~#255
        DO .2 <- #256
        PLEASE (1000) NEXT
        DO READ OUT .3
        DO GIVE UP

(10)    DO NOTE ADDS :2 TO :1. CHANGES :2 AND :7.
        DO COME FROM (113)
        DO .5 <- '?"':2~:2'~#1"$#1'~#3
        PLEASE (114) NEXT
        DO :7 <- "'&":1~'#65535$#0'"$":2~'#65535$#0'"'~'#0$#65535'"
            $"'&":1~'#0$#65535'"$":2~'#0$#65535'"'~'#0$#65535'"
        DO :1 <- "'?":1~'#65535$#0'"$":2~'#65535$#0'"'~'#0$#65535'"
            $"'?":1~'#0$#65535'"$":2~'#0$#65535'"'~'#0$#65535'"
        DO :2 <- ":7~'#0$#65535'"$"'":7~'#65535$#0'"$#0'~'#32767$#1'"
(113)   DO NOTE AROUND AGAIN.
(114)   DO (9) NEXT
        PLEASE FORGET #1
        DO RESUME #1

(20)    DO NOTE SETS :1 TO :3 TIMES :4. CHANGES :2 TO :4, AND :7.
        DO :1 <- #0
        DO (115) NEXT
(115)   PLEASE FORGET #1
        DO .5 <- '?"':4~:4'~#1"$#1'~#3
        DO (116) NEXT
        DO .5 <- '?":4~#1"$#1'~#3
        DO (117) NEXT
        PLEASE :2 <- :3
        DO (10) NEXT
        DO (118) NEXT
(117)   DO (9) NEXT
(118)   DO FORGET #1
        PLEASE :3 <- ":3~'#0$#65535'"$"'":3~'#65535$#0'"$#0'~'#32767$#1'"
        DO :4 <- :4~'#65535$#65534'
        DO (115) NEXT
(116)   DO (9) NEXT
        PLEASE FORGET #1
        DO RESUME #1

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
