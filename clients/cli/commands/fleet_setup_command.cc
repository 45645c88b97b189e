#include <iostream>

#include "clients/cli/commands/fleet_commands.h"
#include "clients/cli/io/boundary_input.h"
#include "clients/cli/io/input.h"
#include "clients/cli/io/output_file.h"
#include "clients/cli/remote/fleet_connection.h"
#include "clients/cli/remote/upload.h"
#include "clients/cli/reports/message_sheet.h"
#include "engine/data/text.h"
#include "engine/fields/read.h"
#include "server/service/messages/limits.h"

namespace furrow {
namespace {

absl::Status SendMachines(const Connection& connection, const std::string& fleet,
                          const FleetFlags& flags) {
  ASSIGN_OR_RETURN(std::vector<NamedBytes> files, LoadFiles(flags.files));
  if (BytesIn(files) > kMostAttachedBytes) {
    return absl::InvalidArgumentError(
        Format("the files pass the limit of %d MiB; give fewer machines at a time",
               kMaxRequestBytes >> 20));
  }
  v1::PutMachinesRequest request;
  request.set_fleet(fleet);
  *request.mutable_read() = SettingsOf(flags.read);
  AttachFiles(std::move(files), request);
  v1::PutMachinesResponse reply;
  RETURN_IF_ERROR(connection.Call(&FleetStub::PutMachines, request, &reply));
  for (const std::string& note : reply.notes()) Tell("note", note);
  Tell("note", Format("machines: %d added or changed, %d as they were", reply.machines_changed(),
                      reply.machines_unchanged()));
  return absl::OkStatus();
}

// Files that no request holds, such as an export with its logs, are read here and sent as GeoJSON.
absl::StatusOr<std::vector<NamedBytes>> AsGeoJsonParts(const std::vector<NamedBytes>& files,
                                                       const std::string& id_property) {
  ASSIGN_OR_RETURN(const fields::BoundarySet set, fields::ReadBoundaries(files, id_property));
  for (const std::string& note : set.notes) Tell("note", note);
  std::vector<std::vector<std::string>> parts(1);
  size_t bytes = 0;
  for (const fields::Boundary& field : set.fields) {
    std::string feature = FieldFeature(field.id, field.name, fields::GeoJsonOf(field.parts));
    if (bytes + feature.size() > kMostAttachedBytes) {
      parts.emplace_back();
      bytes = 0;
    }
    bytes += feature.size() + 2;
    parts.back().push_back(std::move(feature));
  }
  std::vector<NamedBytes> texts;
  texts.reserve(parts.size());
  for (const auto& features : parts)
    texts.push_back({files.front().name + ".geojson", FeatureCollection(features)});
  return texts;
}

absl::Status SendFields(const Connection& connection, v1::PutFieldsRequest request,
                        std::vector<NamedBytes> files) {
  AttachFiles(std::move(files), request);
  v1::PutFieldsResponse reply;
  RETURN_IF_ERROR(connection.Call(&FleetStub::PutFields, request, &reply));
  for (const std::string& note : reply.notes()) Tell("note", note);
  Tell("note",
       Format("fields: %d stored, %d removed", reply.fields_size(), reply.fields_removed()));
  return absl::OkStatus();
}

absl::Status StoreFields(const Connection& connection, const std::string& fleet,
                         const FleetFlags& flags) {
  ASSIGN_OR_RETURN(std::vector<NamedBytes> files, LoadBoundaryFiles(flags.files));
  v1::PutFieldsRequest request;
  request.set_fleet(fleet);
  request.set_replace_all(flags.replace);
  request.set_id_property(flags.id_property);
  if (BytesIn(files) <= kMostAttachedBytes)
    return SendFields(connection, request, std::move(files));

  ASSIGN_OR_RETURN(std::vector<NamedBytes> parts, AsGeoJsonParts(files, flags.id_property));
  request.set_id_property("field_id");
  for (NamedBytes& part : parts) {
    RETURN_IF_ERROR(SendFields(connection, request, {std::move(part)}));
    request.set_replace_all(false);
  }
  return absl::OkStatus();
}

absl::Status WriteBoundaries(const v1::ListFieldsResponse& all, std::ostream& out) {
  std::vector<std::string> features;
  for (const v1::Field& field : all.fields()) {
    features.push_back(FieldFeature(field.field_id(), field.name(), field.boundary()));
  }
  out << FeatureCollection(features);
  return absl::OkStatus();
}

}  // namespace

absl::Status RunFleetMachines(const FleetFlags& flags, const ManageFlags& common) {
  if (flags.files.empty() && !flags.read.sets.empty()) {
    return absl::InvalidArgumentError("--set needs a file of machines, whose rows it fills in");
  }
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  if (!flags.files.empty()) RETURN_IF_ERROR(SendMachines(connection, common.subject, flags));
  v1::ListMachinesRequest request;
  request.set_fleet(common.subject);
  request.set_page_size(kFleetPageSize);
  ASSIGN_OR_RETURN(const auto all, connection.List(&FleetStub::ListMachines, request));
  const MessageSheet sheet(*v1::Machine::descriptor(), {}, common.format, flags.units);
  WriteFilledOrJson(sheet.Of(all.machines()), /*key_columns=*/1, all, common.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunFleetFields(const FleetFlags& flags, const ManageFlags& common) {
  RETURN_IF_ERROR(CheckGeoJsonOutput(flags.geojson));
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  if (!flags.files.empty()) RETURN_IF_ERROR(StoreFields(connection, common.subject, flags));
  v1::ListFieldsRequest request;
  request.set_fleet(common.subject);
  request.set_page_size(kFleetPageSize);
  request.set_boundaries(!flags.geojson.empty());
  ASSIGN_OR_RETURN(const auto all, connection.List(&FleetStub::ListFields, request));
  const MessageSheet sheet(*v1::Field::descriptor(), {"boundary"}, common.format, flags.units);
  WriteFilledOrJson(sheet.Of(all.fields()), /*key_columns=*/1, all, common.format, std::cout);
  if (flags.geojson.empty()) return absl::OkStatus();
  return WriteWhole(flags.geojson, std::bind_front(WriteBoundaries, std::cref(all)));
}

}  // namespace furrow
