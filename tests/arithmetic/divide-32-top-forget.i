        DO NOTE READS TWO NUMBERS OF 32 BITS, AND PRINTS THEIR QUOTIENT AND REMAINDER.
        DO NOTE IT SHIFTS AND SUBTRACTS. BY 0, IT GIVES ALL ONES AND THE DIVIDEND.
        DO NOTE THE LOOP IS MADE WITH NEXT AND FORGET, AND TESTS AT THE TOP.
        DO WRITE IN :11 + :12
        DO :18 <- #0
        PLEASE :15 <- #0
        DO :16 <- #32768$#0
        DO (101) NEXT
(101)   DO FORGET #1
        PLEASE .5 <- '?"':16~:16'~#1"$#1'~#3
        DO (102) NEXT
        DO :15 <- ":15~'#0$#65535'"$"'":15~'#65535$#0'"$#0'~'#32767$#1'"
        DO :14 <- ':11~:16'~#1
        PLEASE :15 <- "'V":15~'#65535$#0'"$":14~'#65535$#0'"'~'#0$#65535'"
            $"'V":15~'#0$#65535'"$":14~'#0$#65535'"'~'#0$#65535'"
        DO :17 <- :15
        DO :14 <- :12
        DO .20 <- #0
        DO (103) NEXT
(103)   PLEASE FORGET #1
        DO .5 <- '?"':14~:14'~#1"$#1'~#3
        DO (104) NEXT
        DO :13 <- "'&"'?":17~'#65535$#0'"$#65535'~'#0$#65535'"$":14~'#65535$#0'"'~'#0$#65535'"
            $"'&"'?":17~'#0$#65535'"$#65535'~'#0$#65535'"$":14~'#0$#65535'"'~'#0$#65535'"
        PLEASE :17 <- "'?":17~'#65535$#0'"$":14~'#65535$#0'"'~'#0$#65535'"
            $"'?":17~'#0$#65535'"$":14~'#0$#65535'"'~'#0$#65535'"
        DO .20 <- 'V.20$":13~'#32768$#0'"'~'#0$#65535'
        DO :14 <- ":13~'#0$#65535'"$"'":13~'#65535$#0'"$#0'~'#32767$#1'"
        DO (103) NEXT
(104)   PLEASE (9) NEXT
        DO FORGET #1
        DO .5 <- '?".20~#1"$#2'~#3
        DO (105) NEXT
        DO :15 <- :17
        PLEASE :18 <- "'V":18~'#65535$#0'"$":16~'#65535$#0'"'~'#0$#65535'"
            $"'V":18~'#0$#65535'"$":16~'#0$#65535'"'~'#0$#65535'"
        DO (106) NEXT
(105)   DO (9) NEXT
(106)   DO FORGET #1
        PLEASE :16 <- :16~'#65535$#65534'
        DO (101) NEXT
(102)   DO (9) NEXT
        DO FORGET #1
        PLEASE READ OUT :18 + :15
        DO GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
