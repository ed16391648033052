#!/usr/bin/env bash
# Run a study on a real one-node SLURM and locally, and fail unless the tables are identical.
#
# It needs root, Debian's slurm-wlm, munge and iproute2, and the `slurm` extra. The cluster lives
# in namespaces of its own: it sees only loopback, changes no system file, and ends with the script.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
PATH="$root/.venv/bin:$PATH:/usr/sbin"

if [ "${1:-}" != --inside ]; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  chmod 755 "$scratch"
  unshare --net --mount --uts --pid --fork --mount-proc bash "$0" --inside "$scratch"
  exit
fi

cd "$2"
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # name look-ups fail while 127.0.0.1 is the only address
mkdir etc state spool munge
mount --bind etc /etc/slurm
cat > etc/slurm.conf <<CONF
ClusterName=one
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge/socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$PWD/jobs.txt
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
MinJobAge=600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
mungekey --create --keyfile munge/key
munged --force --key-file munge/key --socket "$PWD/munge/socket" --pid-file munge/pid \
  --log-file munge/log --seed-file munge/seed
slurmctld
slurmd -N localhost
timeout 60 bash -c 'until sinfo --noheader --format %t | grep -qx idle; do sleep 1; done'

calboost init local
calboost init cluster
(cd local && calboost run --cores 1 --config study=offline)
(cd cluster && calboost run --profile workflow/profiles/slurm --cores 2 --config study=offline \
  --slurm-status-command squeue --slurm-no-account --slurm-init-seconds-before-status-checks 5)

echo "SLURM completed $(grep -c JobState=COMPLETED jobs.txt) jobs:"
grep -o 'JobState=COMPLETED.*TimeLimit=[0-9]*\|Tres=[^ ]*' jobs.txt
grep -q JobState=COMPLETED jobs.txt
for table in local/results/offline/*.csv; do
  if [ "${table##*/}" = timings.csv ]; then continue; fi  # which differs from run to run
  cmp "$table" "cluster/${table#local/}"
  echo "identical: ${table##*/}"
done
