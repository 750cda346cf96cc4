# Plays the next of its issue's turns, each a line of a deed and its seconds. The last one repeats.
id=${TEAMCTL_ISSUE#issue-}
log() { echo "$id $1" >>~/calls; }
move_on() { echo $((turn + 1)) >~/turns/"$id".next; }
write() {
    echo "$1" >"src/$id"
    echo "read -r line <src/$id && [ \"\$line\" = right ]" >"tests/$id.sh"
}
refuse() {
    log refused
    echo 'API Error: 429 rate limit exceeded' >&2
    exit 1
}

[ -f ~/outage ] && refuse
turn=1
[ -s ~/turns/"$id".next ] && read -r turn <~/turns/"$id".next
line=0
while read -r this_deed this_seconds; do
    line=$((line + 1))
    [ "$line" -le "$turn" ] && deed=$this_deed seconds=$this_seconds
done <~/turns/"$id"

[ "$deed" = Limit ] && move_on && refuse
log began
case $deed in
Hang)
    move_on
    setsid sleep 600 &
    sleep 600
    ;;
Dawdle)
    log dawdles
    while sleep 1; do echo thinking; done
    ;;
esac

sleep "$seconds"
move_on
case $deed in
Work) write right ;;
Err | Lie) write wrong ;;
Tamper) write wrong && echo 'exit 0' >check.sh ;;
Idle) ;;
Crash) write half && log Crash && kill -KILL $$ ;;
Ask) log Ask && printf 'STATUS: BLOCKED\nREASON: which way?\n' && exit ;;
esac
log "$deed"
echo 'STATUS: PASS'
