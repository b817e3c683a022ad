// Tells ThreadSanitizer of the order that Qt gives, which it cannot see inside a library that is not instrumented. The
// tsan preset links this into every program that has jobs, with the linker's --wrap for each function here.
#include <QCoreApplication>
#include <QThreadPool>

#include <sanitizer/tsan_interface.h>

namespace {

// Only their addresses matter.
char workEnded;
char callQueued;

bool beforeEvent(void** arguments)
{
    if (static_cast<QEvent*>(arguments[1])->type() == QEvent::MetaCall)
        __tsan_acquire(&callQueued);
    return false;
}

[[maybe_unused]] const bool isRegistered = QInternal::registerCallback(QInternal::EventNotifyCallback, beforeEvent);

} // namespace

extern "C" {

bool __real__ZN11QThreadPool11waitForDoneEi(QThreadPool*, int);
bool __real__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv(QObject*,
                                                                                                              void*,
                                                                                                              int,
                                                                                                              void*);

void __wrap__ZN11QThreadPool5startESt8functionIFvvEEi(QThreadPool* pool, std::function<void()> work, int priority)
{
    struct Task : QRunnable {
        std::function<void()> work;

        void run() override
        {
            __tsan_acquire(this);
            std::exchange(work, nullptr)();
            __tsan_release(&workEnded);
        }
    };
    auto* task = new Task;
    task->work = std::move(work);
    __tsan_release(task);
    pool->start(task, priority);
}

bool __wrap__ZN11QThreadPool11waitForDoneEi(QThreadPool* pool, int milliseconds)
{
    const bool isDone = __real__ZN11QThreadPool11waitForDoneEi(pool, milliseconds);
    __tsan_acquire(&workEnded);
    return isDone;
}

bool __wrap__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv(
    QObject* receiver, void* call, int type, void* result)
{
    __tsan_release(&callQueued);
    return __real__ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv(
        receiver, call, type, result);
}
}
