        DO NOTE BORROWS. TWO RUNNING DIFFERENCES OF 32 BITS, OVER .10 TIMES 10000 SCRAMBLED NUMBERS.
        DO NOTE ITS LOOPS TEST AT THE TOP, AND FORGET THEIR CALLS.
        DO WRITE IN .10
        DO :12 <- #1
        PLEASE .20 <- .10
        DO (101) NEXT
(101)   DO FORGET #1
        DO .5 <- '?"'.20~.20'~#1"$#1'~#3
        DO (102) NEXT
        PLEASE .11 <- #10000
        DO (103) NEXT
(103)   DO FORGET #1
        DO .5 <- '?"'.11~.11'~#1"$#1'~#3
        PLEASE (104) NEXT
        DO .6 <- :12~#1
        DO :12 <- :12~'#65535$#65534'
        DO .5 <- '?".6~#1"$#1'~#3
        DO (105) NEXT
        PLEASE :12 <- "'?":12~'#65535$#0'"$#53248'~'#0$#65535'"
            $"'?":12~'#0$#65535'"$#4096'~'#0$#65535'"
        DO (106) NEXT
(105)   DO (9) NEXT
(106)   DO FORGET #1
        DO :1 <- :13
        PLEASE :2 <- :12
        DO (10) NEXT
        DO :13 <- :1
        DO :1 <- :14
        DO :2 <- :13
        PLEASE (10) NEXT
        DO :14 <- :1
        DO .1 <- .11
        DO .2 <- #1
        DO (1010) NEXT
        PLEASE .11 <- .3
        DO (103) NEXT
(104)   DO (9) NEXT
        DO FORGET #1
        PLEASE .1 <- .20
        DO .2 <- #1
        DO (1010) NEXT
        DO .20 <- .3
        DO (101) NEXT
(102)   PLEASE (9) NEXT
        DO FORGET #1
        DO .99 <- :13~'#65280$#65280'
        DO .1 <- .99~#65280
        DO .2 <- #256
        PLEASE (1000) NEXT
        DO READ OUT .3
        DO .1 <- .99~#255
        DO .2 <- #256
        DO (1000) NEXT
        PLEASE READ OUT .3
        DO .99 <- :13~'#255$#255'
        DO .1 <- .99~#65280
        DO .2 <- #256
        DO (1000) NEXT
        PLEASE READ OUT .3
        DO .1 <- .99~#255
        DO .2 <- #256
        DO (1000) NEXT
        PLEASE READ OUT .3
        DO .99 <- :14~'#65280$#65280'
        DO .1 <- .99~#65280
        DO .2 <- #256
        DO (1000) NEXT
        PLEASE READ OUT .3
        DO .1 <- .99~#255
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        PLEASE .99 <- :14~'#255$#255'
        DO .1 <- .99~#65280
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        PLEASE .1 <- .99~#255
        DO .2 <- #256
        DO (1000) NEXT
        DO READ OUT .3
        DO GIVE UP

(10)    DO NOTE TAKES :2 FROM :1 BY PASSING BORROWS ON. CHANGES :2 AND :7.
        PLEASE (107) NEXT
(107)   DO FORGET #1
        DO .5 <- '?"':2~:2'~#1"$#1'~#3
        DO (108) NEXT
        PLEASE :7 <- "'&"'?":1~'#65535$#0'"$#65535'~'#0$#65535'"$":2~'#65535$#0'"'~'#0$#65535'"
            $"'&"'?":1~'#0$#65535'"$#65535'~'#0$#65535'"$":2~'#0$#65535'"'~'#0$#65535'"
        DO :1 <- "'?":1~'#65535$#0'"$":2~'#65535$#0'"'~'#0$#65535'"
            $"'?":1~'#0$#65535'"$":2~'#0$#65535'"'~'#0$#65535'"
        DO :2 <- ":7~'#0$#65535'"$"'":7~'#65535$#0'"$#0'~'#32767$#1'"
        DO (107) NEXT
(108)   DO (9) NEXT
        PLEASE FORGET #1
        DO RESUME #1

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
