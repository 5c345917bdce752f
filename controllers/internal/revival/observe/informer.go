// Package observe watches ProwJobs, their pods and Nodes, and keeps little of each.
package observe

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

const pageSize = 250

type client[List runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (List, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// source is one kind of object. slim must be idempotent.
type source[T, List runtime.Object] struct {
	client   client[List]
	example  T
	selector string
	slim     func(T) T
	// changed is told of each version of each object, and reached of each attempt to list or watch.
	changed func(object T, gone bool)
	reached func(error)
}

func (s source[T, List]) informer() (cache.Store, cache.Controller) {
	notify := func(object any, gone bool) {
		if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
			object = missed.Obj
		}
		if typed, ok := object.(T); ok {
			s.changed(typed, gone)
		}
	}
	return cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: &cache.ListWatch{ListWithContextFunc: s.list, WatchFuncWithContext: s.watch},
		ObjectType:    s.example,
		Transform: func(object any) (any, error) {
			if typed, ok := object.(T); ok {
				return s.slim(typed), nil
			}
			return object, nil
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { notify(object, false) },
			UpdateFunc: func(_, object any) { notify(object, false) },
			DeleteFunc: func(object any) { notify(object, true) },
		},
	})
}

func (s source[T, List]) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.LabelSelector = s.selector
	w, err := s.client.Watch(ctx, options)
	// When the server stays silent, client-go gives up with an empty watch and no error.
	if reflect.TypeOf(w) == reflect.TypeOf(watch.NewEmptyWatch()) {
		s.reached(errSilent)
	} else {
		s.reached(err)
	}
	return w, err
}

var errSilent = errors.New("the API server does not answer")

// list serves where the API server cannot stream. The informer's own paging would hold every
// object whole until the last page.
func (s source[T, List]) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	all := &metainternalversion.List{}
	options := metav1.ListOptions{LabelSelector: s.selector, Limit: pageSize}
	for {
		page, err := s.client.List(ctx, options)
		s.reached(err)
		if err != nil {
			return nil, err
		}
		if err := meta.EachListItem(page, func(item runtime.Object) error {
			all.Items = append(all.Items, s.slim(item.(T)))
			return nil
		}); err != nil {
			return nil, err
		}
		position, err := meta.ListAccessor(page)
		if err != nil {
			return nil, err
		}
		all.ResourceVersion = position.GetResourceVersion()
		options.Continue = position.GetContinue()
		if options.Continue == "" {
			return all, nil
		}
	}
}

func only(all map[string]string, keys ...string) (kept map[string]string) {
	for _, key := range keys {
		if value, ok := all[key]; ok {
			kept = labels.Merge(kept, labels.Set{key: value})
		}
	}
	return kept
}

// forgetOldest cuts each history to begin with its first recent entry, and drops one that has none.
func forgetOldest[T any](byName map[string][]T, recent func(T) bool) {
	for name, history := range byName {
		if kept := slices.IndexFunc(history, recent); kept < 0 {
			delete(byName, name)
		} else {
			byName[name] = history[kept:]
		}
	}
}
