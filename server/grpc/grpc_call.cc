#include "server/grpc/grpc_call.h"

#include <grpcpp/support/time.h>

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "server/grpc/core_types.h"

namespace furrow {
namespace {

// One call of any kind, on gRPC's core API: the C++ API would parse a request before the gate could
// count it, and hold a thread until the caller had read the reply. It deletes itself.
class GrpcCall final : public Channel {
 public:
  explicit GrpcCall(const CallSource& source) : source_(source) {}

  ~GrpcCall() override {
    if (call_ != nullptr) grpc_call_unref(call_);
    grpc_call_details_destroy(&details_);
    grpc_metadata_array_destroy(&headers_);
    grpc_byte_buffer_destroy(received_);
  }

  void Await() {
    const bool asked = source_.queue.IfOpen([this](grpc_completion_queue* events) {
      grpc_server_request_call(source_.server, &call_, &details_, &headers_, events, events,
                               &arrived_);
    });
    if (!asked) delete this;
  }

  bool Read(std::string* message) override {
    if (!Complete(std::array{Receive()}) || received_ == nullptr) return false;
    *message = TakeBytes(received_);
    return true;
  }

  bool Write(const std::string& message) override {
    const Buffer bytes = ToBuffer(message);
    const std::array<grpc_op, 2> steps = {{{.op = GRPC_OP_SEND_INITIAL_METADATA}, Send(bytes)}};
    return Complete(std::span(steps).subspan(std::exchange(begun_, true) ? 1 : 0));
  }

  bool IsBroken() const override { return closed_early_; }

  void Break(const absl::Status& reason) override {
    grpc_call_cancel_with_status(call_, static_cast<grpc_status_code>(reason.code()),
                                 std::string(reason.message()).c_str(), nullptr);
  }

 private:
  grpc_op Receive() { return {.op = GRPC_OP_RECV_MESSAGE, .data = {.recv_message = {&received_}}}; }
  grpc_op AwaitClose() {
    return {.op = GRPC_OP_RECV_CLOSE_ON_SERVER, .data = {.recv_close_on_server = {&cancelled_}}};
  }
  static grpc_op Send(const Buffer& bytes) {
    return {.op = GRPC_OP_SEND_MESSAGE, .data = {.send_message = {bytes.get()}}};
  }

  void Start(std::span<const grpc_op> steps, CallQueue::Event& done) {
    grpc_call_start_batch(call_, steps.data(), steps.size(), &done, nullptr);
  }

  // For a stream's own thread.
  bool Complete(std::span<const grpc_op> steps) {
    Start(steps, stepped_);
    std::unique_lock lock(step_mutex_);
    step_done_.wait(lock, [this] { return step_ok_.has_value(); });
    return std::exchange(step_ok_, std::nullopt) == true;
  }

  void Stepped(bool ok) {
    std::unique_lock lock(step_mutex_);
    step_ok_ = ok;
    lock.unlock();
    step_done_.notify_one();
  }

  void Arrived(bool ok) {
    if (!ok) return Release();
    TakeCalls(source_);
    const auto found = source_.methods.find(ViewOf(details_.method));
    if (found == source_.methods.end()) return Finish(absl::UnimplementedError("no such method"));
    method_ = found->second;
    Call& call = served_.emplace(CallFrom(call_, headers_, *method_));
    call.deadline = grpc::Timespec2Timepoint(details_.deadline);
    call.caller_has_gone = [this] { return IsBroken(); };
    call.take_room_for_reply = [this](size_t bytes) { return TakeRoomFor(bytes); };
    if (!method_->stream_handler) return Start(std::array{Receive()}, request_read_);
    if (const absl::Status refusal = source_.gate.AdmitStream(*method_, call); !refusal.ok())
      return Finish(refusal);
    WatchCaller();
    source_.threads.usual.Post(
        [this] { Finish(source_.gate.ServeStream(*method_, *served_, *this)); });
  }

  void RequestRead(bool ok) {
    Gate& gate = source_.gate;
    // gRPC has ended the call, as it does when the request is too large.
    if (!ok) return Release();
    if (received_ == nullptr)
      return Finish(
          gate.Refuse(*method_, *served_, absl::InvalidArgumentError("there is no request")));
    const size_t size = grpc_byte_buffer_length(received_);
    if (size <= kQuickRequestBytes) request_ = TakeBytes(received_);
    if (auto reply = gate.ServeAtOnce(*method_, *served_, size, request_))
      return SendWithOthers(*std::move(reply));
    WatchCaller();
    served_->turn.OnTurn([this] { TurnCame(); });
  }

  // On any thread. Waking another would add half to the cost of a brief call, so the queue's own
  // takes one at a time.
  void TurnCame() {
    if (!source_.gate.IsBrief(*method_, *served_) || !source_.queue.ReserveSpareTime())
      return ServeOnPool();
    Start({}, back_on_queue_);  // an empty batch completes at once
  }

  void ServeBriefly() {
    if (auto reply = source_.gate.ServeBriefly(*method_, *served_, Request()))
      return SendWithOthers(*std::move(reply));
    ServeOnPool();
  }

  void ServeOnPool() {
    ThreadPool& pool =
        Predicts(method_->work) ? source_.threads.predictions : source_.threads.usual;
    pool.Post([this] {
      SetReply(source_.gate.Serve(*method_, *served_, Request()));
      SendRest();
    });
  }

  std::string_view Request() {
    if (received_ != nullptr) request_ = TakeBytes(received_);
    return request_;
  }

  // For the queue's thread.
  void SendWithOthers(absl::StatusOr<std::string> reply) {
    SetReply(std::move(reply));
    source_.queue.Defer([this] { SendRest(); });
  }

  // gRPC's own quota leaves replies out.
  bool TakeRoomFor(size_t bytes) {
    if (bytes <= kSmallReplyBytes) return true;
    absl::StatusOr<Ticket> room = served_->admission->unread_replies.Enter(served_->owner(), bytes);
    if (!room.ok()) return false;
    reply_room_ = *std::move(room);
    return true;
  }

  // A call that may take long listens for its caller to go.
  void WatchCaller() {
    watched_ = true;
    ++events_left_;
    Start(std::array{AwaitClose()}, closed_);
  }

  void Closed(bool /*ok*/) {
    closed_early_ = true;
    Release();
  }

  void SetReply(absl::StatusOr<std::string> reply) {
    std::string().swap(request_);
    if (reply.ok()) reply_ = ToBuffer(std::move(*reply));
    SetStatus(reply.status());
  }

  void SetStatus(const absl::Status& status) {
    ending_.emplace(status, served_ ? &*served_ : nullptr);
    served_.reset();  // an unread reply must not keep its model loaded
  }

  void Finish(const absl::Status& status) {
    SetStatus(status);
    SendRest();
  }

  void SendRest() {
    std::array<grpc_op, 4> steps{ending_->Step()};
    size_t count = 1;
    if (!begun_) steps[count++] = {.op = GRPC_OP_SEND_INITIAL_METADATA};
    if (reply_ != nullptr) steps[count++] = Send(reply_);
    if (!watched_) steps[count++] = AwaitClose();
    Start(std::span(steps).first(count), finished_);
  }

  void Release() {
    if (--events_left_ == 0) delete this;
  }

  const CallSource& source_;
  CallQueue::Event arrived_ = [this](bool ok) { Arrived(ok); };
  CallQueue::Event request_read_ = [this](bool ok) { RequestRead(ok); };
  CallQueue::Event back_on_queue_ = [this](bool /*ok*/) {
    source_.queue.RunInSpareTime([this] { ServeBriefly(); });
  };
  CallQueue::Event stepped_ = [this](bool ok) { Stepped(ok); };
  CallQueue::Event closed_ = [this](bool ok) { Closed(ok); };
  CallQueue::Event finished_ = [this](bool /*ok*/) { Release(); };
  int events_left_ = 1;  // changed only by the queue's thread

  // gRPC fills these in.
  grpc_call* call_ = nullptr;
  grpc_call_details details_{};
  grpc_metadata_array headers_{};
  grpc_byte_buffer* received_ = nullptr;
  int cancelled_ = 0;

  const Method* method_ = nullptr;
  std::optional<Call> served_;  // from its arrival until it is answered
  std::string request_;
  Buffer reply_;
  Ticket reply_room_;
  std::optional<Ending> ending_;
  bool begun_ = false;  // its headers have been sent
  bool watched_ = false;
  std::atomic<bool> closed_early_ = false;
  std::mutex step_mutex_;
  std::condition_variable step_done_;
  std::optional<bool> step_ok_;  // guarded by step_mutex_
};

}  // namespace

void TakeCalls(const CallSource& source) { (new GrpcCall(source))->Await(); }

}  // namespace furrow
