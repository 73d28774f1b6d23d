#pragma once

#include "execute/storage/publication.h"

namespace sentio {

// A model's folder, locked, and the part of the working directory that holds its checkpoints and the models that are
// not in use. It deletes nothing that sentio did not write, and no model but one whose data a newer one has learnt.
class Workspace {
 public:
  // Moves in what earlier releases kept in the model's folder. Throws InputError as FolderLock does.
  Workspace(Path model_dir, const Path& working_directory);

  Path checkpoints() const { return folder_ / "checkpoints"; }
  Path budget_file() const { return folder_ / "budget.json"; }

  // Makes it the folder's model, and keeps the one before in previous/.
  void publish(const ModelWriter& write) const;

  // Keeps it in candidate/, and leaves the folder's model. Returns where it is.
  Path set_aside(const ModelWriter& write) const;

 private:
  void move_in_old_layout() const;
  Path free_name(std::string_view name) const;
  Path make_room(std::string_view name, const Paths& newer_models) const;

  Path model_dir_;
  FolderLock lock_;
  Path folder_;
};

// The folders step-N that sentio wrote there, newest first.
Paths checkpoints_in(const Path& folder);

// The outermost folder with a model of ours that is `path` or holds it; empty if there is none.
Path enclosing_model(const Path& path);

}  // namespace sentio
