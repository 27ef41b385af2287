        DO NOTE READS TWO NUMBERS OF 32 BITS, AND PRINTS THEIR DIFFERENCE, BY PASSING BORROWS.
        DO NOTE THE LOOP IS MADE WITH NEXT AND FORGET, AND TESTS AT THE TOP.
        DO WRITE IN :11 + :12
        PLEASE (101) NEXT
(101)   DO FORGET #1
        DO .5 <- '?"':12~:12'~#1"$#1'~#3
        DO (102) NEXT
        PLEASE :13 <- "'&"'?":11~'#65535$#0'"$#65535'~'#0$#65535'"$":12~'#65535$#0'"'~'#0$#65535'"
            $"'&"'?":11~'#0$#65535'"$#65535'~'#0$#65535'"$":12~'#0$#65535'"'~'#0$#65535'"
        DO :11 <- "'?":11~'#65535$#0'"$":12~'#65535$#0'"'~'#0$#65535'"
            $"'?":11~'#0$#65535'"$":12~'#0$#65535'"'~'#0$#65535'"
        DO :12 <- ":13~'#0$#65535'"$"'":13~'#65535$#0'"$#0'~'#32767$#1'"
        PLEASE (101) NEXT
(102)   DO (9) NEXT
        DO FORGET #1
        DO READ OUT :11
        PLEASE GIVE UP

        DO NOTE EVERY TEST ENDS HERE, WITH .5 AT 1 FOR NO AND 2 FOR YES.
(9)     DO RESUME .5
