        DO NOTE READS TWO NUMBERS OF 32 BITS, AND PRINTS THEIR PRODUCT, BY SHIFTING AND ADDING.
        DO NOTE THE LOOP IS MADE WITH NEXT AND FORGET, AND TESTS AT THE TOP.
        DO WRITE IN :11 + :12
        DO :15 <- #0
        PLEASE (101) NEXT
(101)   DO FORGET #1
        DO .5 <- '?"':12~:12'~#1"$#1'~#3
        DO (102) NEXT
        PLEASE .5 <- '?":12~#1"$#1'~#3
        DO (103) NEXT
        DO :14 <- :11
        DO (10) NEXT
        PLEASE (104) NEXT
(103)   DO (9) NEXT
(104)   DO FORGET #1
        DO :11 <- ":11~'#0$#65535'"$"'":11~'#65535$#0'"$#0'~'#32767$#1'"
        DO :12 <- :12~'#65535$#65534'
        PLEASE (101) NEXT
(102)   DO (9) NEXT
        DO FORGET #1
        DO READ OUT :15
        PLEASE GIVE UP

(10)    DO NOTE ADDS :14 TO :15. CHANGES :14 AND :13.
        DO COME FROM (105)
        DO :13 <- "'&":15~'#65535$#0'"$":14~'#65535$#0'"'~'#0$#65535'"
            $"'&":15~'#0$#65535'"$":14~'#0$#65535'"'~'#0$#65535'"
        DO :15 <- "'?":15~'#65535$#0'"$":14~'#65535$#0'"'~'#0$#65535'"
            $"'?":15~'#0$#65535'"$":14~'#0$#65535'"'~'#0$#65535'"
        PLEASE :14 <- ":13~'#0$#65535'"$"'":13~'#65535$#0'"$#0'~'#32767$#1'"
        DO .5 <- '?"':14~:14'~#1"$#1'~#3
        DO (106) NEXT
(105)   DO NOTE AROUND AGAIN.
(106)   DO (9) NEXT
        PLEASE FORGET #1
        DO RESUME #1

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
