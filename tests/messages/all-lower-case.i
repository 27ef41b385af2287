do read out #1
please give up
