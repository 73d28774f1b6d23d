// sentio-mpi: `sentio train` on the ranks that mpirun or srun starts. It is a program of its own, since loading MPI
// would slow the start of every other command.
#include <numeric>
#include <thread>

#include <mpi.h>

#include "app/cli/verbs.h"

namespace sentio {
namespace {

// A failure in any call ends the whole job, as MPI does by default.
class MpiProcessGroup : public ProcessGroup {
 public:
  MpiProcessGroup() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_size(machine, &local_size);
    MPI_Comm_free(&machine);
  }

  void all_reduce(std::span<float> values) override {
    MPI_Allreduce_c(MPI_IN_PLACE, values.data(), std::ssize(values), MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
  }

  void broadcast(std::span<float> values) override {
    MPI_Bcast_c(values.data(), std::ssize(values), MPI_FLOAT, 0, MPI_COMM_WORLD);
  }

  std::vector<std::string> all_gather(std::string_view own) override {
    const MPI_Count length = std::ssize(own);
    std::vector<MPI_Count> lengths(size);
    MPI_Allgather(&length, 1, MPI_COUNT, lengths.data(), 1, MPI_COUNT, MPI_COMM_WORLD);
    std::vector<MPI_Aint> starts(size);
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), MPI_Aint{0});
    std::string all(starts.back() + lengths.back(), '\0');
    MPI_Allgatherv_c(own.data(), std::ssize(own), MPI_BYTE, all.data(), lengths.data(), starts.data(), MPI_BYTE,
                     MPI_COMM_WORLD);
    std::vector<std::string> parts(size);
    for (int other = 0; other < size; ++other) parts[other] = all.substr(starts[other], lengths[other]);
    return parts;
  }
};

}  // namespace
}  // namespace sentio

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  const int status = sentio::run_command_line({argv + 1, argv + argc}, std::make_shared<sentio::MpiProcessGroup>());
  // The others may be waiting for this rank. A signal, on the other hand, stops them all at one step.
  if (status != 0 && status < sentio::kStoppedBySignal) {
    std::this_thread::sleep_for(std::chrono::seconds(1));  // an abort drops what the launcher has not yet passed on
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  MPI_Finalize();
  return status;
}
